#pragma once

#include "ir/program/program.h"

namespace feynjit {

/// The colour sum of one column as straight-line code. Operand 0 is the column, whose rows lie `row_stride`
/// apart, and each output is added to its sum.
Code column_sum_code(const Program& program, int row_stride);
/// The same for one block, of a column that has been transformed.
Code block_sum_code(const Program& program, const ColourPlan::Block& block, int row_stride);

/// That of a whole column, if its rows fit in the registers of any machine.
std::optional<Code> unroll_colour_sum(const Program& program);

}  // namespace feynjit
