// What a tiled kernel with per-event outputs leaves in global memory: see kernels/runtime/tile_events.h.
#pragma once

#include "kernels/schedules/tiles/choose_blocks.h"

namespace feynjit::tiles {

/// Cells of one event. The program's result cells come first. The weights come in parts, which spares the
/// threads of a block adding theirs up.
struct WeightPage {
  int flows_at = 0, flow_parts = 1;    ///< by slice, part and row
  int states_at = 0, state_parts = 1;  ///< by part, slice and state
  int cells = 0;
  int pickers = 1;  ///< the threads that share an event in the second kernel
  /// As EventLayout has them, but for one slice, and in states in place of columns.
  std::vector<RotationPass> rotation_passes;
  std::vector<unsigned> rotated_states;
};

WeightPage lay_out_weights(const Program& program, const BlockChoice& choice);

/// Whether each rotation stays within one of that many slices.
bool rotates_within_slices(const Program& program, int slices);

}  // namespace feynjit::tiles
