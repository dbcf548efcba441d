// Routines that differ only in the order of their operands and in their sign can share their code.
#pragma once

#include <vector>

#include "ir/program/program.h"

namespace feynjit::tiles {

/// A way to get a routine's result from another, or from itself.
struct Alias {
  int routine = 0;
  std::vector<int> places;  ///< of each operand in the call of that routine
  bool negated = false;
};

struct RoutineAliases {
  std::vector<Alias> aliases;  ///< all of one routine; there is at least one
  /// The operands whose sign is that of the result.
  unsigned odd_operands = 0;
};

/// For each routine of a family that adds to sums.
std::vector<RoutineAliases> find_aliases(const std::vector<Routine>& family);

}  // namespace feynjit::tiles
