#include "ir/passes/unroll_colour_sum.h"

namespace feynjit {

std::optional<Code> unroll_colour_sum(const Program& program) {
  constexpr int most_rows = 32;
  constexpr std::uint64_t most_operations = 600;
  const ColourPlan& plan = program.colour;
  if (plan.rows() > most_rows || plan.operations() > most_operations) return std::nullopt;
  Builder builder(program.precision == Precision::fp32);
  std::vector<Value> rows(plan.rows()), orbit(std::size_t{1} << plan.symmetries), sums;
  for (int first = 0; first < plan.orbits; ++first) {
    const auto row = [&](std::size_t g) { return static_cast<int>(g) * plan.orbits + first; };
    for (std::size_t g = 0; g < orbit.size(); ++g) {
      orbit[g] = builder.load({Source::Kind::operand, 0, row(g) * program.amplitudes.row_stride});
    }
    walsh_hadamard(std::span(orbit));
    for (std::size_t g = 0; g < orbit.size(); ++g) rows[row(g)] = orbit[g];
  }
  sums.resize(program.outputs);
  for (const ColourPlan::Block& block : plan.blocks) {
    // Each block has a sum of its own, which keeps the chains of additions short.
    Value sum;
    for (int i = 0; i < block.size; ++i) {
      Value weighted;
      for (int j = 0; j <= i; ++j)
        weighted = weighted + plan.entry_scale * block.entry(i, j) * rows[block.first_row + j];
      sum = sum + weighted * rows[block.first_row + i];
    }
    sums[block.output] = sums[block.output] + sum;
  }
  std::vector<Result> results;
  for (int output = 0; output < program.outputs; ++output) {
    results.push_back({output, (builder.load({Source::Kind::sum, 0, output}) + sums[output]).ref});
  }
  return builder.finish(std::move(results));
}

}  // namespace feynjit
