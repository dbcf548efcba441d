// Goes through a tiled kernel's table of steps on the host, as a GPU's warps would for one event.
#pragma once

#include "service/engine/plan.h"

namespace feynjit::testing {

struct Walked {
  double value = 0;
  std::vector<double> results;  ///< see Program::result_cells
};

/// In double precision, for momenta in the order of the program's legs. Throws if a number is read
/// and written between the same two barriers, or lies outside the block's memory.
Walked walk_tiles(const Plan& plan, std::span<const double> slots, std::span<const double> momenta,
                  double alpha_s);

}  // namespace feynjit::testing
