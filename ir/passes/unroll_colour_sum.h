#pragma once

#include "ir/program/program.h"

namespace feynjit {

/// The colour sum of one column as straight-line code, if its rows fit in registers. Operand 0 is the column,
/// and each output is added to its sum.
std::optional<Code> unroll_colour_sum(const Program& program);

}  // namespace feynjit
