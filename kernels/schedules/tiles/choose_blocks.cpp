#include "kernels/schedules/tiles/choose_blocks.h"

#include <cmath>
#include <numeric>

#include "kernels/emit/kernel_data.h"
#include "kernels/schedules/tiles/column_order.h"
#include "kernels/schedules/tiles/weight_page.h"

namespace feynjit::tiles {
namespace {

using runtime::ColourMethod;

constexpr int most_turns = 32, most_blocks = 4;
/// A process of which a block holds so many takes little longer than reading its momenta again.
constexpr int many_events = 16;

double cycles_of_an_operation(const Program& program, const Target& target) {
  if (program.precision == Precision::fp32) return 0.3;
  return target.has_fast_doubles() ? 0.5 : 16;
}

/// Its rows must fit in registers.
ColourCode colour_code(const Program& program, ColourSum asked) {
  const ColourPlan& plan = program.colour;
  constexpr int most_rows = 48;
  constexpr std::uint64_t most_operations = 3000;
  if (asked == ColourSum::tensor || plan.operations() > most_operations) return ColourCode::none;
  if (plan.rows() <= most_rows) return ColourCode::column;
  constexpr std::size_t most_bytes_of_a_half = 256;
  if (!program.events && plan.group.symmetries > 0 &&
      plan.rows() / 2 * real_bytes(program.precision) <= most_bytes_of_a_half)
    return ColourCode::half;
  const auto is_small = [](const ColourPlan::Block& block) { return block.size <= most_rows; };
  return std::ranges::all_of(plan.blocks, is_small) ? ColourCode::block : ColourCode::none;
}

class BlockSearch {
 public:
  BlockSearch(const Program& program, const FieldGraph& graph, const KernelSpec& spec, Registers registers)
      : program_(program), graph_(graph), spec_(spec), asked_(spec.schedule.shape), registers_(registers) {}

  /// The fewest first.
  [[nodiscard]] std::vector<int> turn_counts() const {
    const int states = graph_.sectors * graph_.amplitude_states;
    const auto is_possible = [&](int count) {
      return !program_.events || rotates_within_slices(program_, count);
    };
    if (int count = std::gcd(states, asked_.slices); asked_.slices > 0) {
      while (!is_possible(count)) count /= 2;
      return {count};
    }
    std::vector<int> counts;
    for (int count = 1; count <= most_turns; ++count) {
      if (states % count == 0 && (graph_.sectors % count == 0 || count % graph_.sectors == 0) &&
          is_possible(count))
        counts.push_back(count);
    }
    return counts;
  }

  /// Those that fit, with the most events that do and a little fewer.
  [[nodiscard]] std::vector<BlockChoice> choices(int count, Habits habits) const {
    constexpr int most_halvings = 2;
    const auto turns = std::make_shared<const Turns>(plan_turns(graph_, count, habits));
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
    constexpr double end_of_a_page = 600, passes_for_events = 3;
    const std::vector<Turn>& turns = choice.turns->turns;
    const BlockShape& block = choice.block;
    double sum = end_of_a_page;
    for (std::size_t turn = 0; turn < std::min<std::size_t>(turns.size(), 2); ++turn) {
      double own = colour_cost(choice).cycles(block.blocks) * (program_.events ? passes_for_events : 1);
      for (const std::vector<Piece>& level : turns[turn].levels) {
        if (level.empty() || (choice.turns->has_seeds_ahead && &level == turns[0].levels.data())) continue;
        const std::optional<Deal> deal = deal_level(
            dealer, level, block, choice.memory.overwrites && &level == &turns[turn].levels.back());
        if (!deal) return HUGE_VAL;
        own += deal->cost.cycles(block.blocks);
        if (choice.turns->has_seeds_ahead && &level == &turns[0].levels.back()) {
          own += dealer.deal(turns[0].levels[0], 0, block, *deal).cost.cycles(block.blocks) -
                 deal->cost.cycles(block.blocks);
        }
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
    const int events = rows.events;
    BlockMemory memory{.columns = program_.amplitudes.columns / turns,
                       .slot_room = static_cast<int>(round_up(program_.slots.size(), 4))};
    const int banks = rows.banks(), states = memory.columns / graph_.parts;
    const int tiles = std::max(1, states / (registers_.amplitude_sums / 2));
    if (!program_.events && !on_tensor_cores && events < banks / 2)
      memory.spread_columns =
          std::gcd(std::gcd(tiles, 1 << bits_of_a_turn(graph_, states).size()), banks / events);
    // The padding moves a row on by the numbers that its tiles write at once.
    memory.row_padding = on_tensor_cores ? static_cast<int>(runtime::stage_padding) : events * tiles % banks;
    memory.result_room = static_cast<int>(round_up(program_.result_cells * events, 4));
    if (program_.events) {
      // Neighbouring threads then take neighbouring rows, and the results go to global memory.
      memory.row_padding = events;
      memory.result_room = 0;
    }
    memory.part_stride = (memory.spread_columns > 1 ? memory.spread_columns : states) * events;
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
    block.stores_each_page = events >= many_events && !program_.events;
    // The last warp would still be storing a page when the next inputs take the place of its own.
    if (block.stores_each_page && turns->has_seeds_ahead) return std::nullopt;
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
                              : registers_.threads / block.blocks / block.lanes * block.lanes;
      block.warps = threads / block.lanes;
      made.memory.bytes = page_memory_bytes(program_, threads, events, block.input_pages()) +
                          made.store.rows * row_bytes +
                          (made.memory.slot_room + made.memory.result_room) * number_bytes;
      const bool has_registers = block.blocks == 1 || block.blocks * threads <= registers_.threads;
      if (has_registers && block.blocks * (made.memory.bytes + kib) <= spec_.shared_memory()) return made;
    }
    return std::nullopt;
  }

  const Program& program_;
  const FieldGraph& graph_;
  const KernelSpec& spec_;
  const LaunchShape& asked_;
  Registers registers_;
};

bool amplitudes_read_seeds(const FieldGraph& graph) {
  const auto is_seed = [&](const FieldOperand& operand) {
    return graph.tasks[operand.task].kind == StepKind::seeds;
  };
  return std::ranges::any_of(graph.tasks, [&](const FieldTask& task) {
    return task.kind == StepKind::amplitudes && std::ranges::any_of(task.calls, [&](const FieldCall& call) {
             return std::ranges::any_of(call.operands, is_seed);
           });
  });
}

std::vector<Habits> habits_for(const Program& program, int turns, bool may_seed_ahead) {
  std::vector<Habits> list;
  for (const bool results_first : {false, true}) {
    if (results_first && program.channels == 0) break;
    for (const Keeping keeping : {Keeping::ahead, Keeping::all, Keeping::inner, Keeping::whole}) {
      if (turns == 1 && keeping != Keeping::all) continue;
      list.push_back({keeping, results_first});
      if (may_seed_ahead) list.push_back({keeping, results_first, true});
    }
  }
  return list;
}

}  // namespace

std::array<Registers, 2> register_choices(Precision precision) {
  if (precision == Precision::fp32) return {{{512, 32, 64}, {threads_with_many_registers, 32, 64}}};
  return {{{512, 16, 32}, {threads_with_many_registers, 32, 32}}};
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

bool loses_to_tables(const Program& program, const BlockChoice& choice) {
  // Cycles for an event and for each operation, as measured on an H100.
  constexpr double fixed = 2000;
  constexpr double loads_in_double = 0.061, loads_in_single = 0.043, for_events = 3, for_groups = 1.6;
  double loads = program.precision == Precision::fp32 ? loads_in_single : loads_in_double;
  if (program.events) loads *= for_events;
  if (program.group_starts.size() > 2) loads *= for_groups;
  // Neither schedule keeps all its threads busy, which matters where doubles are slow.
  constexpr double idleness = 1.25;
  const double arithmetic = idleness * choice.block.cycles_of_an_operation / warp_size;
  return choice.turns->turns.size() > 1 &&
         choice.cycles > fixed + static_cast<double>(program.operations()) * (loads + arithmetic);
}

BlockChoice choose_block(const Program& program, const FieldGraph& graph, const KernelSpec& spec,
                         Dealer& dealer, bool may_overwrite) {
  // More turns first save memory, and then cost time.
  constexpr int patience = 2;
  const BlockSearch search(program, graph, spec, dealer.registers());
  BlockChoice best{.cycles = HUGE_VAL};
  const bool may_seed_ahead = !program.events && !amplitudes_read_seeds(graph);
  int misses = 0;
  for (const int count : search.turn_counts()) {
    for (const Habits habits : habits_for(program, count, may_seed_ahead)) {
      for (BlockChoice& choice : search.choices(count, habits)) {
        if (choice.memory.overwrites && !may_overwrite) continue;
        choice.cycles = search.cycles(choice, dealer);
        if (choice.cycles >= best.cycles) continue;
        best = std::move(choice);
        misses = 0;
      }
    }
    if (best.turns && misses++ == patience) break;
  }
  return best;
}

}  // namespace feynjit::tiles
