#include "kernels/schedules/tiles/choose_blocks.h"

#include <cmath>
#include <numeric>

#include "kernels/emit/kernel_data.h"

namespace feynjit::tiles {
namespace {

using runtime::ColourMethod;

constexpr int most_turns = 32, most_blocks = 4;

double cycles_of_an_operation(const Program& program, const Target& target) {
  if (program.precision == Precision::fp32) return 0.3;
  return target.has_fast_doubles() ? 0.5 : 16;
}

/// Its rows must fit in registers.
ColourCode colour_code(const Program& program, ColourSum asked) {
  if (program.events) return program.column_sum ? ColourCode::column : ColourCode::none;
  const ColourPlan& plan = program.colour;
  constexpr int most_rows = 48;
  constexpr std::uint64_t most_operations = 3000;
  if (asked == ColourSum::tensor || plan.operations() > most_operations) return ColourCode::none;
  if (plan.rows() <= most_rows) return ColourCode::column;
  const auto is_small = [](const ColourPlan::Block& block) { return block.size <= most_rows; };
  return std::ranges::all_of(plan.blocks, is_small) ? ColourCode::block : ColourCode::none;
}

class BlockSearch {
 public:
  BlockSearch(const Program& program, const FieldGraph& graph, const KernelSpec& spec, int resident_threads)
      : program_(program),
        graph_(graph),
        spec_(spec),
        asked_(spec.schedule.shape),
        resident_threads_(resident_threads) {}

  /// The fewest first.
  [[nodiscard]] std::vector<int> turn_counts() const {
    const int states = graph_.sectors * graph_.amplitude_states;
    if (program_.events) return {1};
    if (asked_.slices > 0) return {std::gcd(states, asked_.slices)};
    std::vector<int> counts;
    for (int count = 1; count <= most_turns; ++count) {
      if (states % count == 0 && (graph_.sectors % count == 0 || count % graph_.sectors == 0))
        counts.push_back(count);
    }
    return counts;
  }

  /// Those that fit, with the most events that do and a little fewer.
  [[nodiscard]] std::vector<BlockChoice> choices(int count, Keeping keeping) const {
    constexpr int most_halvings = 2;
    const auto turns = std::make_shared<const Turns>(plan_turns(graph_, count, keeping));
    std::vector<BlockChoice> found;
    for (int events = warp_size; events > 0; events /= 2) {
      if (asked_.events_per_block > 0 && events != asked_.events_per_block) continue;
      if (!found.empty() && events < found[0].block.rows.events >> most_halvings) break;
      for (const bool overwrites : {false, true}) {
        std::optional<BlockChoice> choice = fit(turns, events, overwrites);
        if (!choice) continue;
        const bool gains = found.empty() || found.back().block.rows.events != events ||
                           found.back().block.blocks < choice->block.blocks;
        if (gains) found.push_back(std::move(*choice));
      }
    }
    return found;
  }

  /// Infinite if the amplitudes can't wait in registers. The second turn stands for all later ones.
  [[nodiscard]] double cycles(const BlockChoice& choice, Dealer& dealer) const {
    constexpr double end_of_a_page = 600;
    const std::vector<Turn>& turns = choice.turns->turns;
    const BlockShape& block = choice.block;
    double sum = end_of_a_page;
    for (std::size_t turn = 0; turn < std::min<std::size_t>(turns.size(), 2); ++turn) {
      double own = colour_cost(choice).cycles(block.blocks);
      for (const std::vector<Piece>& level : turns[turn].levels) {
        if (level.empty()) continue;
        const std::optional<Deal> deal = deal_level(
            dealer, level, block, choice.memory.overwrites && &level == &turns[turn].levels.back());
        if (!deal) return HUGE_VAL;
        own += deal->cost.cycles(block.blocks);
      }
      sum += own * static_cast<double>(turn == 0 ? 1 : turns.size() - 1);
    }
    return sum / (block.blocks * block.rows.events);
  }

 private:
  [[nodiscard]] Cost colour_cost(const BlockChoice& choice) const {
    constexpr double barriers = 100;
    const BlockShape& block = choice.block;
    const double warps = std::ceil(choice.memory.columns / static_cast<double>(block.tiles()));
    const double arithmetic =
        static_cast<double>(program_.colour.operations()) * block.cycles_of_an_operation;
    const double loads = program_.colour.rows() * 4.0 / block.rows.chunk_numbers;
    if (choice.colour_code != ColourCode::column)
      return {3 * barriers + 2 * warps * arithmetic, warps * arithmetic, 4 * warps * loads};
    return {barriers + std::ceil(warps / block.warps) * (4 * arithmetic + 2 * loads), warps * arithmetic,
            warps * loads};
  }

  [[nodiscard]] BlockMemory lay_out_amplitudes(int turns, RowShape rows, bool on_tensor_cores) const {
    const AmplitudeLayout& layout = program_.amplitudes;
    const int events = rows.events;
    BlockMemory memory{.columns = layout.columns / turns,
                       .slot_room = static_cast<int>(round_up(program_.slots.size(), 4))};
    if (program_.events) {
      // The per-event outputs go by the program's own page.
      const runtime::Tables page = table_outline(program_, {.dialect = spec_.target.dialect});
      memory.row_padding = (layout.row_stride - layout.columns) * events;
      memory.part_stride = layout.sum_stride * events;
      memory.result_room = static_cast<int>(page.amplitudes_at) * events;
      memory.amplitude_room = (page.page_cells - page.amplitudes_at) * events;
      return memory;
    }
    // The padding moves a row on by the numbers that its tiles write at once.
    const int at_once = events * std::max(1, memory.columns / graph_.parts / most_tile);
    memory.row_padding = on_tensor_cores ? static_cast<int>(runtime::stage_padding)
                                         : at_once % (runtime::chunks_in_banks * rows.chunk_numbers);
    memory.part_stride = memory.columns / graph_.parts * events;
    memory.result_room = static_cast<int>(round_up(program_.result_cells * events, 4));
    memory.amplitude_room = static_cast<std::size_t>(program_.colour.rows()) * memory.pitch(events);
    return memory;
  }

  [[nodiscard]] std::optional<BlockChoice> fit(const std::shared_ptr<const Turns>& turns, int events,
                                               bool overwrites) const {
    const std::size_t number_bytes = real_bytes(program_.precision);
    BlockChoice made{turns};
    made.colour_code = colour_code(program_, spec_.schedule.colour_sum);
    if (made.colour_code == ColourCode::none)
      made.colour_method = colour_method(program_.colour.orbits, spec_);
    const bool on_tensor_cores = made.colour_method == ColourMethod::tensor;
    if (on_tensor_cores && events > most_events_on_tensor_cores) return std::nullopt;
    BlockShape& block = made.block;
    block.rows = {events, static_cast<int>(runtime::chunk_bytes / number_bytes)};
    block.cycles_of_an_operation = cycles_of_an_operation(program_, spec_.target);
    block.lanes =
        KernelShape{.dialect = spec_.target.dialect, .threads = asked_.threads_per_block}.bundle_threads();
    made.memory = lay_out_amplitudes(static_cast<int>(turns->turns.size()), block.rows, on_tensor_cores);
    made.memory.overwrites = overwrites;
    const std::size_t row_bytes = block.rows.chunks() * runtime::chunk_bytes;
    const std::size_t amplitude_bytes = number_bytes * made.memory.amplitude_room;
    if (amplitude_bytes > spec_.shared_memory()) return std::nullopt;
    made.store =
        build_shelves(turns->stays, block.rows,
                      static_cast<int>(round_up(amplitude_bytes, row_bytes) / row_bytes), overwrites);
    for (block.blocks = most_blocks; block.blocks > 0; --block.blocks) {
      const int threads = asked_.threads_per_block > 0
                              ? asked_.threads_per_block
                              : resident_threads_ / block.blocks / block.lanes * block.lanes;
      block.warps = threads / block.lanes;
      made.memory.bytes = page_memory_bytes(program_, threads, events, input_pages) +
                          made.store.rows * row_bytes +
                          (made.memory.slot_room + made.memory.result_room) * number_bytes;
      const bool has_registers = block.blocks == 1 || block.blocks * threads <= resident_threads_;
      if (has_registers && block.blocks * (made.memory.bytes + kib) <= spec_.shared_memory()) return made;
    }
    return std::nullopt;
  }

  const Program& program_;
  const FieldGraph& graph_;
  const KernelSpec& spec_;
  const LaunchShape& asked_;
  int resident_threads_;
};

std::vector<Keeping> keepings(int turns) {
  if (turns == 1) return {Keeping::all};
  return {Keeping::all, Keeping::inner, Keeping::whole};
}

}  // namespace

std::array<Registers, 2> register_choices(Precision precision) {
  if (precision == Precision::fp32) return {{{512, 32, 64}, {384, 32, 64}}};
  return {{{512, 16, 32}, {384, 32, 32}}};
}

std::optional<Deal> deal_level(Dealer& dealer, const std::vector<Piece>& level, const BlockShape& block,
                               bool in_one_round) {
  std::optional<Deal> best;
  for (int bits = dealer.most_bits(level); bits >= 0; --bits) {
    Deal deal = dealer.deal(level, bits, block);
    if (in_one_round && !deal.has_one_round()) break;
    if (best && deal.cost.cycles(block.blocks) > best->cost.cycles(block.blocks)) break;
    best = std::move(deal);
  }
  return best;
}

bool fits_in_a_block(const Program& program, const FieldGraph& graph, const KernelSpec& spec) {
  const BlockSearch search(program, graph, spec, register_choices(program.precision)[0].threads);
  return std::ranges::any_of(search.turn_counts(), [&](int count) {
    return std::ranges::any_of(search.choices(count, keepings(count).back()),
                               [](const BlockChoice& choice) { return !choice.memory.overwrites; });
  });
}

BlockChoice choose_block(const Program& program, const FieldGraph& graph, const KernelSpec& spec,
                         Dealer& dealer, bool may_overwrite) {
  // More turns first save memory, and then cost time.
  constexpr int patience = 2;
  const BlockSearch search(program, graph, spec, dealer.registers().threads);
  BlockChoice best{.cycles = HUGE_VAL};
  int misses = 0;
  for (const int count : search.turn_counts()) {
    for (const Keeping keeping : keepings(count)) {
      for (BlockChoice& choice : search.choices(count, keeping)) {
        if (choice.memory.overwrites && !may_overwrite) continue;
        choice.cycles = search.cycles(choice, dealer);
        if (choice.cycles >= best.cycles) continue;
        best = std::move(choice);
        misses = 0;
      }
    }
    if (best.turns && misses++ == patience) break;
  }
  FJ_CHECK(best.turns != nullptr);
  return best;
}

}  // namespace feynjit::tiles
