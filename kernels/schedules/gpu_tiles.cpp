// Tiles of states on a GPU. A block keeps a few events in shared memory, and each warp goes through a list of
// steps that is made beforehand. It takes what fits there, and leaves the rest to the loops over tables.
#include "ir/passes/unroll_colour_sum.h"
#include "kernels/emit/entry.h"
#include "kernels/emit/kernel_text.h"
#include "kernels/schedules/tiles/move_code.h"
#include "kernels/schedules/tiles/tile_plan.h"

namespace feynjit {
namespace {

using tiles::ColourCode;
using tiles::Move;
using tiles::Part;

class TileText {
 public:
  TileText(const Program& program, const KernelShape& shape)
      : program_(program), shape_(shape), plan_(*shape.tiles), text_(program, shape, "gpu_tiles") {}

  std::string write() && {
    constants();
    colour_sum();
    part(Part::seeds, "make_seed", "const PageEvent<Kernel>& event");
    part(Part::currents, "make_current", "Real* sums");
    part(Part::amplitudes, "make_amplitude", "Real* sums");
    part(Part::overwriting, "overwrite", "Real* sums");
    if (plan_.weights) weights(*plan_.weights);
    const std::string source = std::move(text_).with_entry(
        "  extern __shared__ __align__(16) double shared[];\n  run_gpu_tiles<Kernel>(job, shared);");
    return plan_.weights ? source + picks_entry() : source;
  }

 private:
  void constants() {
    const tiles::BlockMemory& memory = plan_.memory;
    text_.line("  static constexpr int cell = {}, tiles = {}, threads = {}, slices = {};", shape_.cell,
               plan_.block.tiles(), shape_.threads, plan_.turns);
    text_.line("  static constexpr int sum_size = {}, amplitude_sums = {};", plan_.sums(Part::currents),
               std::max(plan_.sums(Part::amplitudes), plan_.sums(Part::overwriting)));
    text_.line("  static constexpr int slots = {}, slot_room = {}, result_room = {};", program_.slots.size(),
               memory.slot_room, memory.result_room);
    text_.line("  static constexpr int input_pages = {}, pairs_ahead = {};", plan_.block.input_pages(),
               plan_.pairs_ahead);
    text_.line("  static constexpr bool overwrites = {}, for_events = {}, stores_currents = false;",
               memory.overwrites, program_.events.has_value());
    text_.line("  static constexpr unsigned workers = threads / cell, part_stride = {}, flipped_place = {};",
               memory.part_stride, (memory.spread_columns - 1) * shape_.cell);
    text_.line("  static constexpr bool has_seeds_ahead = {}, stores_each_page = {};", plan_.has_seeds_ahead,
               plan_.block.stores_each_page);
  }

  void weights(const tiles::WeightPage& page) {
    text_.line("  static constexpr unsigned orbits_of_a_class = {}, weight_cells = {};",
               program_.colour.orbits_of_a_class, page.cells);
    text_.line(
        "  static constexpr unsigned flows_at = {}, flow_parts = {}, states_at = {}, state_parts = {};",
        page.flows_at, page.flow_parts, page.states_at, page.state_parts);
    text_.line("  static constexpr int pickers = {};", page.pickers);
    text_.line("  template <class Weigher>\n  static FJ_INLINE void rotate(const Weigher& weigher) {{");
    for (const RotationPass& pass : page.rotation_passes) {
      std::string rotations;
      for (const auto& [distance, twist, first_sign, second_sign] : pass.rotations)
        rotations += fmt::format("{{{}, {}, {}, {}}}, ", distance, twist, first_sign, second_sign);
      text_.line("    weigher.template rotate<{0}>({{{1}, {2}, {0}, {{{3}}}}});", pass.size, pass.first,
                 pass.count, rotations);
    }
    text_.line("  }}");
  }

  static std::string picks_entry() {
    return fmt::format(
        "\nextern \"C\" __global__ void __launch_bounds__({}) {}(const FJ_IN_PLACE Job job) {{\n"
        "  run_picks<Kernel>(job, {});\n}}\n",
        threads_of_picks, picks_entry_name, threads_of_picks);
  }

  void colour_sum() {
    text_.line("  using ColourScalar = Real;\n  using ColourNumber = Real;");
    text_.line(
        "  static constexpr int columns = {}, staged_columns = columns, stage_size = 0, row_padding = {};",
        plan_.memory.columns, plan_.memory.row_padding);
    text_.line("  static constexpr int orbits = {}, symmetries = {}, panel_rows = {}, column_tile = {};",
               program_.colour.orbits, program_.colour.group.symmetries, shape_.panel_rows,
               shape_.column_tile);
    text_.line("  static constexpr ColourMethod colour_method = ColourMethod::{};",
               name_of(shape_.colour_method));
    const ColourCode code = plan_.colour_code;
    text_.line("  static constexpr bool has_column_sum = {}, has_half_sums = {}, has_block_sums = {};",
               code == ColourCode::column, code == ColourCode::half, code == ColourCode::block);
    const int pitch = plan_.memory.pitch(shape_.cell);
    if (code == ColourCode::column) text_.column_sum(column_sum_code(program_, pitch), plan_.memory.columns);
    if (code == ColourCode::half) half_sums();
    if (code == ColourCode::block) block_sums(pitch);
  }

  void half_sums() {
    begin_sums("half");
    const int size = program_.colour.rows() / 2;
    for (const int half : {0, 1}) {
      text_.line("  case {}:", half);
      for (ColourPlan::Block block : program_.colour.blocks) {
        block.first_row -= half * size;
        if (block.first_row >= 0 && block.first_row < size) block_sum(block, 1);
      }
      text_.line("    return;");
    }
    end_switch();
  }

  void block_sums(int pitch) {
    text_.line("  static constexpr int colour_blocks = {};", program_.colour.blocks.size());
    begin_sums("block");
    for (int number = 0; const ColourPlan::Block& block : program_.colour.blocks) {
      text_.line("  case {}:", number++);
      block_sum(block, pitch);
      text_.line("    return;");
    }
    end_switch();
  }

  void begin_sums(std::string_view piece) {
    text_.line("  static FJ_INLINE void {0}_sum(unsigned {0}, Real* sums, const Real* const* operands) {{",
               piece);
    text_.line("  switch ({}) {{", piece);
  }

  void block_sum(const ColourPlan::Block& block, int pitch) {
    text_.line("  {{\n{}  }}", print_code(block_sum_code(program_, block, pitch),
                                          {.results = "sums", .precision = program_.precision}));
  }

  void end_switch() { text_.line("  default: __builtin_unreachable();\n  }}\n  }}"); }

  void part(Part part, std::string_view name, std::string_view parameter) {
    text_.line(
        "  template <class Fetched>\n  static FJ_INLINE void {}(unsigned run, const TileMemory<Kernel>& "
        "memory, "
        "const Fetched& fetched, {}) {{\n  switch (run) {{\n  case 0: return;",
        name, parameter);
    for (int number = 1; const tiles::Run& run : plan_.runs_of(part)) {
      text_.line("  case {}: {{", number++);
      // They are zero anyway, but this way the compiler knows it.
      if (run.size() > 1 && part != Part::seeds)
        text_.line("    clear<{}>(sums);", part == Part::currents ? "sum_size" : "amplitude_sums");
      int first_pair = 0;
      for (std::size_t k = 0; k < run.size(); ++k) {
        declare(run[k], k, first_pair);
        first_pair += runtime::pairs_for(run[k].move.entries());
      }
      for (std::size_t k = 0; k < run.size(); ++k) {
        text_.line("    if (const auto& step = move{}; {}) {{", k,
                   run[k].is_sat_out ? "step.is_made()" : "true");
        make(run[k].move);
        text_.line("    }}");
      }
      text_.line("    return;\n  }}");
    }
    end_switch();
  }

  void declare(const tiles::UsedMove& used, std::size_t number, int first_pair) {
    std::pair<int, int> signed_entries;
    for (int k = 0, entry = used.move.first_operand_entry(); k <= used.signed_operand; ++k) {
      signed_entries = {entry, entry + used.move.operands[k].fields()};
      entry = signed_entries.second;
    }
    text_.line("    const TileMove<Kernel, {}, {}, {}> move{}(memory, fetched, {});", used.move.entries(),
               signed_entries.first, signed_entries.second, number, first_pair);
  }

  void make(const Move& move) {
    if (move.kind == Move::Kind::amplitude) {
      text_.line("    step.template store_amplitudes<{}>(sums);", move.size);
    } else {
      arithmetic(move);
    }
    if (move.kind == Move::Kind::result) text_.line("    step.store_result(out[0]);");
    if (move.kind == Move::Kind::seed || move.kind == Move::Kind::finish)
      text_.line("    step.template store<{}, {}>(out);", move.states, move.size);
    if (move.kind > Move::Kind::seed) text_.line("    clear<{}>(sums);", move.states * move.sums);
  }

  void arithmetic(const Move& move) {
    const bool is_seed = move.kind == Move::Kind::seed, writes = move.size > 0;
    if (writes) text_.line("    Real out[{}];", move.states * move.size);
    if (is_seed) {
      text_.line("    Wide inputs[input_legs];\n    event.fill_seed_inputs(step.entry(0), inputs);");
      text_.line("    const WideSlot* const wide_slots = wide_slots_of<Kernel>(event.job) + step.slot();");
    } else {
      text_.line("    const Slot* const slots = memory.slots + step.slot();");
    }
    text_.line("{}", print_code(is_seed ? program_.seeds[move.routine].code : move_code(move, program_),
                                {.results = writes ? "out" : "sums",
                                 .precision = program_.precision,
                                 .has_narrow_slots = !is_seed,
                                 .chunk = plan_.block.rows.chunk_numbers}));
  }

  const Program& program_;
  const KernelShape& shape_;
  const tiles::TilePlan& plan_;
  KernelText text_;
};

class GpuTiles final : public Scheduler {
 public:
  void check(const KernelSpec& spec) const override { check_gpu_knobs(spec); }

  [[nodiscard]] std::optional<Mapping> map(const Lowering& ir, const KernelSpec& spec) const override {
    // Turns save no more than this.
    constexpr std::size_t most_saved = 8;
    const Schedule& schedule = spec.schedule;
    if (schedule.fusion == Fusion::split || schedule.colour_sum == ColourSum::blas ||
        spec.request.precision == Precision::quad || spec.request.needs.has_correlations() ||
        !spec.request.event_inputs.empty() ||
        ir.currents.cells() * real_bytes(spec.request.precision) > most_saved * spec.shared_memory())
      return std::nullopt;
    return Mapping{.layout = {.rotated_legs_lowest = spec.request.needs.helicities,
                              .channels_by_densities = passes_densities(ir.currents, spec)}};
  }

  [[nodiscard]] std::optional<KernelShape> shape(const Program& program,
                                                 const KernelSpec& spec) const override {
    constexpr std::size_t most_routines = 512, most_slots = runtime::slot_mask;
    if (program.slots.size() > most_slots ||
        program.seeds.size() + program.terms.size() + program.finishes.size() + program.products.size() >
            most_routines)
      return std::nullopt;
    const std::optional<tiles::FieldGraph> graph = tiles::field_graph(program);
    std::optional<tiles::TilePlan> found = graph ? tiles::plan_tiles(program, *graph, spec) : std::nullopt;
    if (!found) return std::nullopt;
    const auto plan = std::make_shared<const tiles::TilePlan>(*std::move(found));
    KernelShape shape{.dialect = spec.target.dialect,
                      .cell = plan->block.rows.events,
                      .block_events = plan->block.rows.events,
                      .threads = plan->block.warps * plan->block.lanes,
                      .shared_bytes = plan->memory.bytes,
                      .blocks_per_multiprocessor = plan->block.blocks,
                      .local_is_shared = true,
                      .page_is_shared = !plan->weights,
                      .colour_method = plan->colour_method,
                      .tiles = plan};
    choose_colour_tile(program, plan->memory.columns, shape);
    return shape;
  }

  [[nodiscard]] std::optional<Estimate> estimate(const KernelShape& shape) const override {
    return Estimate{shape.tiles->cycles, shape.tiles->turns > 1};
  }

  [[nodiscard]] LaunchShape chosen(const Program& /*program*/, const KernelShape& shape) const override {
    const tiles::TilePlan& plan = *shape.tiles;
    return {shape.cell, shape.threads,
            std::min(most_tile, std::max(plan.states(Part::currents), plan.states(Part::amplitudes))),
            plan.turns};
  }

  [[nodiscard]] std::string source(const Program& program, const KernelShape& shape) const override {
    return TileText(program, shape).write();
  }

  [[nodiscard]] std::vector<Axis> axes(Dialect /*dialect*/) const override {
    return {double_or_halve<&LaunchShape::events_per_block>,
            double_or_halve<&LaunchShape::slices>,
            vary_unrolling,
            scale<&LaunchShape::threads_per_block, warp_size, 8, 2, 6, 3>,
            double_or_halve<&LaunchShape::tile>,
            vary<&Schedule::colour_sum, ColourSum::tensor, ColourSum::kernel, ColourSum::blas>};
  }
};

}  // namespace

const Scheduler& gpu_tiles_scheduler() {
  static const GpuTiles scheduler;
  return scheduler;
}

}  // namespace feynjit
