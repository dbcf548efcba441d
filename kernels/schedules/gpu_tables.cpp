// Loops over tables on a GPU. A block takes a few events through all levels, with a thread for each state.
#include <algorithm>
#include <bit>

#include "kernels/emit/kernel_data.h"
#include "kernels/emit/kernel_text.h"
#include "kernels/schedules/gpu_blocks.h"
#include "kernels/schedules/staging.h"

namespace feynjit {
namespace {

using runtime::ColourMethod;

constexpr int input_pages = 3;

/// The numbers in the stage of a block.
std::size_t stage_size(const Program& program, const KernelShape& shape) {
  const std::size_t width = shape.staged_columns * shape.cell;
  return width == 0 ? 0 : round_up(program.colour.rows() * (width + runtime::stage_padding), 32);
}

std::size_t shared_bytes(const Program& program, const KernelShape& shape) {
  const runtime::Tables tables = table_outline(program, shape);
  const std::size_t cells =
      (shape.local_is_shared ? tables.local_cells : 0) + (shape.page_is_shared ? tables.page_cells : 0);
  return page_memory_bytes(program, shape.threads, shape.cell, input_pages) +
         std::max(stage_size(program, shape) * colour_bytes(program.precision, shape.colour_method),
                  shape.staging ? shape.staging->bytes(shape.threads) : 0) +
         cells * shape.cell * real_bytes(program.precision);
}

/// As many as leave each the registers for a tile's sums and operands.
int threads_per_multiprocessor(const Program& program) {
  const std::size_t bytes_of_sums =
      std::max(program.amplitudes.sums, program.sum_size) * real_bytes(program.precision);
  return bytes_of_sums <= 64 ? 768 : 512;
}

/// Amplitudes in global memory are read once, if a warp's width of them fits in shared memory.
void choose_stage(const Program& program, KernelShape& shape, std::size_t available) {
  if (shape.page_is_shared || shape.colour_method == ColourMethod::blas || program.column_sum ||
      program.events)
    return;
  for (const int width : {2 * warp_size, warp_size}) {
    shape.staged_columns = std::max(1, width / shape.cell);
    // What the stage takes, the cache loses.
    const std::size_t limit = width == warp_size ? available : available / 3;
    if (program.amplitudes.columns % shape.staged_columns == 0 && shared_bytes(program, shape) + kib <= limit)
      return;
  }
  shape.staged_columns = 0;
}

/// Whether the amplitudes must.
bool outlasts_a_launch(const Schedule& schedule) {
  return schedule.fusion == Fusion::split || schedule.colour_sum == ColourSum::blas;
}

/// The currents of a group are usually fewer numbers than the amplitudes that they add to. But all groups'
/// must be kept, which many small groups of a large process can't afford.
bool takes_products_last(const Currents& currents, const ColourPlan& colour) {
  constexpr std::uint64_t affordable_cells = 500'000;
  const std::uint64_t cells_of_an_amplitude = 2 * currents.all_states();
  std::uint64_t added = 0;
  for (const std::vector<Amplitude>& group : currents.groups) added += group.size() * cells_of_an_amplitude;
  const std::uint64_t amplitudes = cells_of_an_amplitude * currents.sectors.size() * colour.rows();
  return currents.groups.size() > 1 &&
         currents.cells() <= std::min(added, std::max(affordable_cells, amplitudes));
}

// Shared memory holds, by preference, all of a page of many events, or the currents of two pages. A warp
// should lie within one row of amplitudes.
Layout gpu_layout(const Currents& currents, const ColourPlan& colour, const KernelSpec& spec) {
  constexpr std::uint64_t many_events = 8;
  // Neighbouring threads together read one line of the cache, which is one row of shared memory too.
  const std::uint64_t row = runtime::line_bytes / real_bytes(spec.request.precision);
  const std::uint64_t states = currents.all_states();
  const std::uint64_t room = spec.shared_memory() * 9 / 10 / real_bytes(spec.request.precision);
  const std::uint64_t whole_pages =
      room / (currents.cells() + 2 * states * currents.sectors.size() * colour.rows() + 1);
  std::uint64_t events = whole_pages >= many_events ? whole_pages : room / 2 / (currents.cells() + 1);
  const bool products_last = takes_products_last(currents, colour);
  // A small group has too little work for a block with one event.
  events = std::max({events, 4 * warp_size / states, row / (products_last ? 8 : 16)});
  const bool on_tensor_cores = colour_method(colour.orbits, spec) == ColourMethod::tensor;
  events =
      std::bit_floor(std::min<std::uint64_t>(events, on_tensor_cores ? most_events_on_tensor_cores : row));
  // The currents of single diagrams are many, and worth keeping in shared memory.
  if (!currents.channels.empty() && events > 1 && room / (currents.cells() + 1) / (events / 2) == 1)
    events /= 2;
  if (spec.schedule.shape.events_per_block > 0) events = spec.schedule.shape.events_per_block;
  const int tile =
      spec.schedule.shape.tile > 0 ? spec.schedule.shape.tile : (states * events >= 8 * warp_size ? 8 : 4);
  return {.interleave = static_cast<int>(std::max<std::uint64_t>(1, row / events)),
          .tile = tile,
          .events = static_cast<int>(events),
          .slices = outlasts_a_launch(spec.schedule) ? 1 : std::max(1, spec.schedule.shape.slices),
          .signs_in_slots = whole_pages < many_events && (tile > 4 || states * events < 4 * warp_size),
          .states_side_by_side = true,
          .states_in_lockstep = static_cast<int>(warp_size / events),
          .products_last = products_last};
}

KernelShape gpu_shape(const Program& program, const KernelSpec& spec) {
  KernelShape shape{
      .dialect = spec.target.dialect, .cell = program.layout.events, .block_events = program.layout.events};
  const int requested_threads = spec.schedule.shape.threads_per_block;
  if (!program.column_sum) shape.colour_method = colour_method(program.colour.orbits, spec);
  const int threads = threads_per_multiprocessor(program);
  shape.threads = requested_threads > 0 ? requested_threads : threads;
  const std::size_t available = spec.shared_memory();
  const auto blocks_that_fit = [&] {
    return static_cast<int>(available / (shared_bytes(program, shape) + kib));
  };
  shape.local_is_shared = true;
  shape.page_is_shared = !outlasts_a_launch(spec.schedule);
  // With few events, a second block that fills the waits is worth more than amplitudes in shared memory.
  const bool has_few_events = shape.cell < 8 && !program.events;
  if (blocks_that_fit() < (has_few_events ? 2 : 1)) shape.page_is_shared = false;
  if (blocks_that_fit() == 0) shape.local_is_shared = false;
  choose_stage(program, shape, available);
  const std::size_t taken = kib + page_memory_bytes(program, shape.threads, shape.cell, input_pages);
  if (!shape.local_is_shared && taken < available) {
    if (std::optional<Staging> staged = plan_staging(program, shape, available - taken))
      shape.staging = std::make_shared<const Staging>(*std::move(staged));
  }
  if (requested_threads == 0 && shape.local_is_shared) {
    shape.threads /= static_cast<int>(std::bit_floor(std::clamp<unsigned>(blocks_that_fit(), 1, 4)));
  }
  shape.blocks_per_multiprocessor = std::clamp(threads / shape.threads, 1, std::max(1, blocks_that_fit()));
  choose_colour_tile(program, shape.staged_columns > 0 ? shape.staged_columns : program.amplitudes.columns,
                     shape);
  shape.shared_bytes = shared_bytes(program, shape);
  return shape;
}

std::vector<Schedule> vary_graphs(const Standpoint& from) {
  return from.launches > 1 ? vary<&Schedule::graphs, Switch::on, Switch::off>(from) : std::vector<Schedule>();
}

class GpuTables final : public Scheduler {
 public:
  void check(const KernelSpec& spec) const override { check_gpu_knobs(spec); }

  [[nodiscard]] std::optional<Mapping> map(const Lowering& ir, const KernelSpec& spec) const override {
    const ColourSum method = spec.schedule.colour_sum;
    return Mapping{.layout = gpu_layout(ir.currents, ir.colour, spec),
                   .unrolls_colour_sum = (method == ColourSum::automatic || method == ColourSum::kernel) &&
                                         spec.request.precision != Precision::quad};
  }

  [[nodiscard]] std::optional<KernelShape> shape(const Program& program,
                                                 const KernelSpec& spec) const override {
    return gpu_shape(program, spec);
  }

  [[nodiscard]] LaunchShape chosen(const Program& program, const KernelShape& shape) const override {
    return {shape.cell, shape.threads, program.layout.tile, program.amplitudes.slices};
  }

  [[nodiscard]] std::string source(const Program& program, const KernelShape& shape) const override {
    KernelText text(program, shape, "gpu_tables");
    text.line("  static constexpr unsigned workers = {};", shape.threads / shape.cell);
    text.line("  static constexpr int threads = {}, bundle_threads = {}, stage_size = {}, row_padding = 0;",
              shape.threads, shape.bundle_threads(), stage_size(program, shape));
    text.line("  static constexpr bool local_is_shared = {}, page_is_shared = {};", shape.local_is_shared,
              shape.page_is_shared);
    text.line("  static constexpr ColourMethod colour_method = ColourMethod::{};",
              name_of(shape.colour_method));
    text.line("  static constexpr int input_pages = {};", input_pages);
    text.line("  static constexpr bool has_half_sums = false, has_block_sums = false;");
    const Staging none, &staging = shape.staging ? *shape.staging : none;
    text.line("  static constexpr unsigned staged_lines = {};", staging.lines_of_a_phase);
    text.line("  static constexpr bool stages_currents = {}, stages_amplitudes = {};", staging.has_currents,
              staging.has_amplitudes);
    text.tables();
    return std::move(text).with_entry(
        "  extern __shared__ __align__(16) double shared[];\n  run_gpu_tables<Kernel>(job, shared);");
  }

  [[nodiscard]] std::vector<Axis> axes(Dialect /*dialect*/) const override {
    return {double_or_halve<&LaunchShape::tile>,
            vary_unrolling,
            double_or_halve<&LaunchShape::events_per_block>,
            scale<&LaunchShape::threads_per_block, warp_size, 8, 2, 6, 3>,
            double_or_halve<&LaunchShape::slices>,
            vary<&Schedule::colour_sum, ColourSum::tensor, ColourSum::kernel, ColourSum::blas>,
            vary_graphs};
  }
};

}  // namespace

const Scheduler& gpu_tables_scheduler() {
  static const GpuTables scheduler;
  return scheduler;
}

}  // namespace feynjit
