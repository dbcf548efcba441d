#include "ir/passes/unroll_colour_sum.h"

namespace feynjit {
namespace {

/// Each block has a sum of its own, which keeps the chains of additions short.
Value sum_of_block(const ColourPlan& plan, const ColourPlan::Block& block, std::span<const Value> rows) {
  Value sum;
  for (int i = 0; i < block.size; ++i) {
    Value weighted;
    for (int j = 0; j <= i; ++j) weighted = weighted + plan.entry_scale * block.entry(i, j) * rows[j];
    sum = sum + weighted * rows[i];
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
        sums[block.output] + sum_of_block(plan, block, std::span(rows).subspan(block.first_row));
  std::vector<Result> results;
  for (int output = 0; output < program.outputs; ++output)
    results.push_back(added_to_output(builder, output, sums[output]));
  return builder.finish(std::move(results));
}

Code block_sum_code(const Program& program, const ColourPlan::Block& block, int row_stride) {
  Builder builder(program.precision == Precision::fp32);
  std::vector<Value> rows;
  for (int row = block.first_row; row < block.first_row + block.size; ++row)
    rows.push_back(builder.load({Source::Kind::operand, 0, row * row_stride}));
  return builder.finish({added_to_output(builder, block.output, sum_of_block(program.colour, block, rows))});
}

std::optional<Code> unroll_colour_sum(const Program& program) {
  constexpr int most_rows = 32;
  constexpr std::uint64_t most_operations = 600;
  if (program.colour.rows() > most_rows || program.colour.operations() > most_operations) return std::nullopt;
  return column_sum_code(program, program.amplitudes.row_stride);
}

}  // namespace feynjit
