#pragma once

#include "ir/program/program.h"

namespace feynjit {

/// Unrolling drops zeros and repeated work, but never divides the operations by more than this.
constexpr std::uint64_t most_saved_by_unrolling = 3;

/// The program's tables, run into one piece of code. Zeros of single states drop out, and work that calls
/// have in common is done once. It goes column by column, and computes each state of a current when first
/// needed. None if it would have more than `most_operations`.
std::optional<Code> unroll(const Program& program, std::uint64_t most_operations);

}  // namespace feynjit
