#pragma once

#include "ir/program/program.h"

namespace feynjit {

/// The reverse of each of the program's routines, or of its unrolled code. A kernel runs them over the tables
/// from the end, which needs every current still in its place: one group. Slots get slopes only `with_slots`.
GradientCode differentiate(const Program& program, bool with_slots);

}  // namespace feynjit
