#include "kernels/schedules/tiles/weight_page.h"

namespace feynjit::tiles {
namespace {

/// The program has two neighbouring columns for each state.
constexpr int columns_of_a_state = 2;

std::span<const unsigned> first_corners(const EventLayout& layout, const RotationPass& pass) {
  return std::span(layout.rotated_columns).subspan(pass.first, pass.count);
}

}  // namespace

bool rotates_within_slices(const Program& program, int slices) {
  const int width = program.amplitudes.columns / slices;
  for (const RotationPass& pass : program.events->rotation_passes) {
    for (const Rotation& rotation : std::span(pass.rotations).first(pass.size)) {
      for (const unsigned corner : first_corners(*program.events, pass)) {
        if (corner / width != (corner + rotation.distance) / width) return false;
      }
    }
  }
  return true;
}

WeightPage lay_out_weights(const Program& program, const BlockChoice& choice) {
  constexpr int most_flow_parts = 4, least_states_of_a_part = 8;
  const int slices = static_cast<int>(choice.turns->turns.size()), rows = program.colour.rows();
  const int states = choice.memory.columns / columns_of_a_state;
  const int workers = choice.block.warps * choice.block.tiles();
  WeightPage page{.flows_at = static_cast<int>(program.result_cells)};
  while (page.flow_parts < most_flow_parts && 2 * page.flow_parts * rows <= workers &&
         states % (2 * page.flow_parts * least_states_of_a_part) == 0)
    page.flow_parts *= 2;
  page.states_at = page.flows_at + slices * page.flow_parts * rows;
  page.state_parts = choice.colour_code == ColourCode::column
                         ? program.outputs
                         : static_cast<int>(program.colour.blocks.size());
  page.cells = page.states_at + page.state_parts * slices * states;
  // A process with many events in a block has few weights.
  constexpr int many_events = 8;
  if (const int events = choice.block.rows.events; events < many_events) page.pickers = warp_size / events;
  for (const RotationPass& whole : program.events->rotation_passes) {
    RotationPass& pass = page.rotation_passes.emplace_back(whole);
    pass.first = page.rotated_states.size();
    for (const unsigned corner : first_corners(*program.events, whole)) {
      if (std::cmp_less(corner, choice.memory.columns))
        page.rotated_states.push_back(corner / columns_of_a_state);
    }
    pass.count = page.rotated_states.size() - pass.first;
    FJ_CHECK(pass.count * slices == whole.count);
    for (Rotation& rotation : pass.rotations) rotation.distance /= columns_of_a_state;
  }
  return page;
}

}  // namespace feynjit::tiles
