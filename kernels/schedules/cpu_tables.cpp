// Loops over tables on a CPU, with an event in each lane of a vector.
#include "kernels/emit/kernel_data.h"
#include "kernels/emit/kernel_text.h"
#include "kernels/schedules/scheduler.h"

namespace feynjit {
namespace {

class CpuTables final : public Scheduler {
 public:
  void check(const KernelSpec& spec) const override {
    const ColourSum method = spec.schedule.colour_sum;
    if (method == ColourSum::blas || method == ColourSum::tensor)
      throw UserError({}, "a colour sum by blas or tensor needs the cuda back end");
  }

  [[nodiscard]] std::optional<Mapping> map(const Lowering& ir, const KernelSpec& spec) const override {
    constexpr int usual_tile = 4;
    // The colour sum reads this many columns down the rows, which must not fall into one cache set.
    constexpr int row_unit = 8;
    const int tile = spec.schedule.shape.tile;
    const bool is_single = has_one_state(ir.currents);
    const bool by_densities = passes_densities(ir.currents, spec);
    return Mapping{.layout = {.tile = tile > 0 ? tile : usual_tile,
                              .slices = slices(ir, spec),
                              .row_unit = is_single ? 2 : row_unit,
                              .products_apart = is_single,
                              .channels_by_densities = by_densities,
                              .channels_on_demand = by_densities,
                              .shares_calls = true},
                   .unrolls_colour_sum = spec.request.precision != Precision::quad};
  }

  [[nodiscard]] std::optional<KernelShape> shape(const Program& program,
                                                 const KernelSpec& spec) const override {
    KernelShape shape{.lanes = lanes_of(spec.target.vector_bytes, program.precision), .column_tile = 4};
    // A single amplitude has just its two parts.
    const bool is_narrow = program.amplitudes.row_stride == 2;
    if (is_narrow) shape.column_tile = program.precision == Precision::mixed ? 1 : 2;
    shape.panel_rows =
        choose_panel_rows(program.colour, spec.target.vector_registers > 16 || is_narrow ? 6 : 3);
    // A matrix that overflows the cache is read once for several tiles.
    constexpr std::uint64_t cached_entries = 32'000;
    shape.staged_columns = shape.column_tile * (program.precision == Precision::mixed ? 2 : 1);
    while (program.colour.operations() > cached_entries && shape.staged_columns < 16 &&
           program.amplitudes.columns % (2 * shape.staged_columns) == 0) {
      shape.staged_columns *= 2;
    }
    return shape;
  }

  [[nodiscard]] LaunchShape chosen(const Program& program, const KernelShape& /*shape*/) const override {
    return {.tile = program.layout.tile, .slices = program.amplitudes.slices};
  }

  [[nodiscard]] std::string source(const Program& program, const KernelShape& shape) const override {
    KernelText text(program, shape, "cpu_tables");
    text.tables();
    return std::move(text).with_entry(
        "  for (Count first = 0; first < job->count; first += Kernel::lanes) run_tables<Kernel>(*job, "
        "first);");
  }

  [[nodiscard]] std::vector<Axis> axes(Dialect /*dialect*/) const override {
    return {double_or_halve<&LaunchShape::tile>, vary_unrolling, double_or_halve<&LaunchShape::slices>};
  }

 private:
  /// Slices break up the runs that the hardware prefetches, so they only bound the memory of a thread.
  static int slices(const Lowering& ir, const KernelSpec& spec) {
    constexpr std::uint64_t most_cells = 6'000'000, least_states = 16;
    if (spec.schedule.fusion == Fusion::split) return 1;
    if (spec.schedule.shape.slices > 0) return spec.schedule.shape.slices;
    int count = 1;
    for (std::uint64_t states = ir.currents.all_states();
         states > least_states && 2 * states * ir.currents.sectors.size() * ir.colour.rows() > most_cells;
         states /= 2) {
      count *= 2;
    }
    return count;
  }
};

}  // namespace

const Scheduler& cpu_tables_scheduler() {
  static const CpuTables scheduler;
  return scheduler;
}

}  // namespace feynjit
