#include "ir/passes/unroll_colour_sum.h"

namespace feynjit {
namespace {

/// Each block has a sum of its own, which keeps the chains of additions short.
Value sum_of_block(const ColourPlan& plan, const ColourPlan::Block& block, const auto& row) {
  Value sum;
  for (int i = 0; i < block.size; ++i) {
    Value weighted;
    for (int j = 0; j <= i; ++j) weighted = weighted + plan.entry_scale * block.entry(i, j) * row(j);
    sum = sum + weighted * row(i);
  }
  return sum;
}

Result added_to_output(Builder& builder, int output, Value sum) {
  return {output, (builder.load({Source::Kind::sum, 0, output}) + sum).ref};
}

}  // namespace

Code column_sum_code(const Program& program, int row_stride) {
  const ColourPlan& plan = program.colour;
  Builder builder(program.precision == Precision::fp32);
  const std::vector<Value> rows = plan.transformed<Value>(
      [&](int row) { return builder.load({Source::Kind::operand, 0, row * row_stride}); });
  std::vector<Value> sums(program.outputs);
  for (const ColourPlan::Block& block : plan.blocks)
    sums[block.output] =
        sums[block.output] + sum_of_block(plan, block, [&](int i) { return rows[block.row(i)]; });
  std::vector<Result> results;
  for (int output = 0; output < program.outputs; ++output)
    results.push_back(added_to_output(builder, output, sums[output]));
  return builder.finish(std::move(results));
}

Code block_sum_code(const Program& program, const ColourPlan::Block& block, int row_stride) {
  Builder builder(program.precision == Precision::fp32);
  std::vector<Value> rows;
  rows.reserve(block.size);
  for (int i = 0; i < block.size; ++i)
    rows.push_back(builder.load({Source::Kind::operand, 0, block.row(i) * row_stride}));
  const Value sum = sum_of_block(program.colour, block, [&rows](int i) { return rows[i]; });
  return builder.finish({added_to_output(builder, block.output, sum)});
}

std::optional<Code> unroll_colour_sum(const Program& program) {
  constexpr int most_rows = 32;
  constexpr std::uint64_t most_operations = 600;
  // Such code multiplies each class by the matrix once for all its pairs, which repays the rows that spill.
  if (program.colour.is_by_pairs && program.layout.events == 0) {
    constexpr std::uint64_t most_by_pairs = 20'000, most_saved = 30;
    if (program.colour.operations() > most_saved * most_by_pairs) return std::nullopt;
    Code code = column_sum_code(program, program.amplitudes.row_stride);
    return code.operations() <= most_by_pairs ? std::optional(std::move(code)) : std::nullopt;
  }
  if (program.colour.rows() > most_rows || program.colour.operations() > most_operations) return std::nullopt;
  return column_sum_code(program, program.amplitudes.row_stride);
}

}  // namespace feynjit
