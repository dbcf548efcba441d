#pragma once

#include "ir/program/program.h"

namespace feynjit {

/// The program's tables, run into one piece of code. Zeros of single states drop out, and work that calls
/// have in common is done once. It goes column by column, and computes each state of a current when first
/// needed.
Code unroll(const Program& program);

}  // namespace feynjit
