// The arithmetic of a move.
#pragma once

#include "kernels/schedules/tiles/tiler.h"

namespace feynjit::tiles {

/// The routine for each state of the tile, with what they have in common done once. Each field that it reads
/// is an operand, in the order of the step's entries.
Code move_code(const Move& move, const Program& program);

}  // namespace feynjit::tiles
