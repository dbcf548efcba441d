#include "service/engine/cpu_shape.h"

#include "kernels/emit/kernel_data.h"

namespace feynjit {

Layout cpu_layout(const Currents& currents, const ColourPlan& colour, const Options& options) {
  constexpr int usual_tile = 4;
  // Slices break up the runs that the hardware prefetches, so they only bound the memory of a thread.
  constexpr std::uint64_t most_cells = 6'000'000, least_states = 16;
  Layout layout{.tile = options.shape.tile > 0 ? options.shape.tile : usual_tile,
                .slices = options.shape.slices};
  if (layout.slices > 0) return layout;
  std::uint64_t states = currents.state_count(first_legs(static_cast<int>(currents.legs.size())));
  for (layout.slices = 1;
       states > least_states && 2 * states * currents.sectors.size() * colour.rows() > most_cells;
       states /= 2) {
    layout.slices *= 2;
  }
  return layout;
}

KernelShape cpu_shape(const Program& program, const jit::CpuTarget& target) {
  KernelShape shape{.lanes = target.vector_bytes / static_cast<int>(scalar_bytes(program.precision))};
  if (program.unrolled) return shape;
  shape.column_tile = 4;
  shape.panel_rows = choose_panel_rows(program.colour, target.vector_registers > 16 ? 6 : 3);
  // A matrix that overflows the cache is read once for several tiles.
  constexpr std::uint64_t cached_entries = 32'000;
  shape.staged_columns = shape.column_tile * (program.precision == Precision::mixed ? 2 : 1);
  while (program.colour.operations() > cached_entries && shape.staged_columns < 16 &&
         program.amplitudes.columns % (2 * shape.staged_columns) == 0) {
    shape.staged_columns *= 2;
  }
  return shape;
}

}  // namespace feynjit
