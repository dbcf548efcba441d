// The gradient of a process that is too large to unroll. A lane of a CPU or a thread of a GPU takes a whole
// event through the tables and back, so no two of them add to the same slope.
#include <numeric>

#include "kernels/emit/kernel_text.h"
#include "kernels/schedules/scheduler.h"

namespace feynjit {
namespace {

class GradientTables final : public Scheduler {
 public:
  void check(const KernelSpec& /*spec*/) const override {}

  [[nodiscard]] std::optional<Mapping> map(const Lowering& ir, const KernelSpec& spec) const override {
    if (!spec.request.needs.has_gradient()) return std::nullopt;
    constexpr int tile = 4, row_unit = 8;
    // A slice's amplitudes are read again on the way back, and should still be in a cache.
    constexpr std::uint64_t most_cells = 100'000, least_states = 16;
    int slices = 1;
    for (std::uint64_t states = ir.currents.all_states();
         states > least_states && 2 * states * ir.currents.sectors.size() * ir.colour.rows() > most_cells;
         states /= 2) {
      slices *= 2;
    }
    return Mapping{.layout = {.tile = tile, .slices = slices, .row_unit = row_unit}};
  }

  [[nodiscard]] std::optional<KernelShape> shape(const Program& program,
                                                 const KernelSpec& spec) const override {
    constexpr int threads = 64, most_columns = 8;
    KernelShape shape{.dialect = spec.target.dialect,
                      .column_tile = std::gcd(program.amplitudes.columns, most_columns)};
    if (spec.target.is_gpu()) {
      shape.cell = shape.block_events = shape.threads = threads;
    } else {
      shape.lanes = lanes_of(spec.target.vector_bytes, program.precision);
    }
    return shape;
  }

  [[nodiscard]] LaunchShape chosen(const Program& program, const KernelShape& /*shape*/) const override {
    return {.tile = program.layout.tile, .slices = program.amplitudes.slices};
  }

  [[nodiscard]] std::string source(const Program& program, const KernelShape& shape) const override {
    KernelText text(program, shape, "gradient");
    text.tables();
    return std::move(text).with_entry(shape.dialect == Dialect::cpp ? "  run_gradient<Kernel>(*job);"
                                                                    : "  run_gradient<Kernel>(job);");
  }

  [[nodiscard]] std::vector<Axis> axes(Dialect /*dialect*/) const override { return {}; }
};

}  // namespace

const Scheduler& gradient_tables_scheduler() {
  static const GradientTables scheduler;
  return scheduler;
}

}  // namespace feynjit
