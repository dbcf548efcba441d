#include "ir/passes/unroll_colour_sum.h"

namespace feynjit {

std::optional<Code> unroll_colour_sum(const Program& program) {
  constexpr int most_rows = 32;
  constexpr std::uint64_t most_operations = 600;
  const ColourPlan& plan = program.colour;
  if (plan.rows() > most_rows || plan.operations() > most_operations) return std::nullopt;
  Builder builder(program.precision == Precision::fp32);
  const std::vector<Value> rows = plan.transformed<Value>(
      [&](int row) { return builder.load({Source::Kind::operand, 0, row * program.amplitudes.row_stride}); });
  std::vector<Value> sums(program.outputs);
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
