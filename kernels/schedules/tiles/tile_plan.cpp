#include "kernels/schedules/tiles/tile_plan.h"

#include <cmath>
#include <deque>
#include <ranges>

#include "kernels/schedules/tiles/column_order.h"
#include "kernels/schedules/tiles/steps.h"

namespace feynjit::tiles {
namespace {

struct Tile {
  const FieldTask* task;
  const Tiling* tiling;
  int first_state;

  [[nodiscard]] int state(unsigned own) const {
    int sum = first_state;
    for (std::size_t bit = 0; bit < tiling->weights.size(); ++bit)
      sum += (own >> bit & 1U) != 0 ? tiling->weights[bit] : 0;
    return sum;
  }
};

class Drafter {
 public:
  Drafter(const Program& program, const FieldGraph& graph, const BlockChoice& choice, Dealer& dealer)
      : program_(program),
        graph_(graph),
        choice_(choice),
        dealer_(dealer),
        draft_(choice.block.warps),
        plan_{choice.block,
              choice.memory,
              choice.colour_method,
              choice.colour_code,
              static_cast<int>(choice.turns->turns.size()),
              choice.turns->has_seeds_ahead} {}

  /// None if the amplitudes of some turn can't wait in registers.
  std::optional<TilePlan> write() && {
    const std::vector<Turn>& turns = choice_.turns->turns;
    if (!plan_.has_seeds_ahead) add_seeds({});
    for (const Turn& turn : turns) {
      const std::size_t last = turn.levels.size() - 1;
      for (std::size_t level = 1; level < last; ++level) {
        add_level(turn, level, deal_level(dealer_, turn.levels[level], plan_.block, false).value(),
                  Part::currents, level + 1 == last ? runtime::last_of_currents : 0);
      }
      const std::optional<Deal> deal =
          deal_level(dealer_, turn.levels[last], plan_.block, plan_.memory.overwrites);
      if (!deal) return std::nullopt;
      if (plan_.has_seeds_ahead && &turn == &turns.back()) add_seeds(*deal);
      add_level(turn, last, *deal, Part::amplitudes, 0);
    }
    const std::vector<int> chunks = place_stays(choice_.store, plan_.block.rows, choice_.turns->stays,
                                                accesses_of(draft_, plan_.block.rows));
    write_steps(draft_, chunks, dealer_.tiler(), program_, plan_);
    if (program_.events) plan_.weights = lay_out_weights(program_, choice_);
    return std::move(plan_);
  }

 private:
  /// By recipe. The tiles of a task are neighbours, since they read many of the same fields.
  std::map<int, std::deque<Tile>> cut(const std::vector<Piece>& level, int bits) {
    std::map<int, std::deque<Tile>> tiles;
    for (const Piece& piece : level) {
      const FieldTask& task = graph_.tasks[piece.task];
      const Tiling& tiling = dealer_.tiling(piece, bits);
      for (const int state : piece.states) {
        const bool is_first =
            std::ranges::all_of(tiling.weights, [state](int w) { return state / w % 2 == 0; });
        if (task.kind == StepKind::seeds ? state == 0 : is_first)
          tiles[tiling.recipe].push_back({&task, &tiling, state});
      }
    }
    return tiles;
  }

  [[nodiscard]] static TaskBits bits_of(const Tile& tile) {
    TaskBits bits{tile.tiling->weights, tile.task->bits};
    for (const int weight : bits.of_a_tile) std::erase(bits.between_tiles, weight);
    return bits;
  }

  /// The tasks whose own tiles meet in a bank go last, and so slow down few warps.
  void order_columns(std::map<int, std::deque<Tile>>& tiles) {
    std::vector<TaskBits> tasks;
    for (const Tile& tile : tiles | std::views::values | std::views::join) tasks.push_back(bits_of(tile));
    columns_ = ColumnOrder(bits_of_a_turn(graph_, plan_.memory.columns / graph_.parts), tasks,
                           plan_.memory.spread_columns, graph_.parts);
    for (std::deque<Tile>& list : tiles | std::views::values)
      std::ranges::stable_sort(list, std::greater(),
                               [this](const Tile& tile) { return columns_.remainders(bits_of(tile)); });
  }

  /// Of those that are left of a recipe, the first row whose banks the fewest earlier tiles of the round
  /// take.
  void bring_row_forward(std::deque<Tile>& left, const std::vector<Tile>& earlier) const {
    const int events = plan_.block.rows.events, banks = plan_.block.rows.banks();
    const std::size_t together = std::max(1, banks / events);
    if (!earlier.empty() && earlier.back().task == left.front().task) return;
    const auto bank = [&](const Tile& tile) { return tile.task->row * plan_.memory.pitch(events) % banks; };
    const auto best = std::ranges::min_element(left, {}, [&](const Tile& tile) {
      return std::ranges::count(std::span(earlier).last(earlier.size() % together), bank(tile), bank);
    });
    const FieldTask* const task = best->task;
    std::rotate(left.begin(), best,
                std::find_if(best, left.end(), [task](const Tile& tile) { return tile.task != task; }));
  }

  void add_seeds(const Deal& beside) {
    const Turn& first = choice_.turns->turns[0];
    add_level(first, 0, dealer_.deal(first.levels[0], 0, plan_.block, beside), Part::seeds, 0);
  }

  void add_level(const Turn& turn, std::size_t number, const Deal& deal, Part part, unsigned flags) {
    turn_ = &turn;
    const std::vector<Piece>& level = turn.levels[number];
    const bool overwrites = part == Part::amplitudes && plan_.memory.overwrites;
    std::map<int, std::deque<Tile>> tiles = cut(level, deal.bits);
    if (part == Part::amplitudes && !program_.events) order_columns(tiles);
    for (std::size_t warp = 0; warp < draft_.size(); ++warp) {
      std::vector<DraftRound>& rounds = draft_[warp];
      for (const Round& round : deal.rounds[warp]) rounds.push_back(draft_round(round, part, tiles));
      if (deal.rounds[warp].empty()) rounds.push_back({part});
      rounds.back().flags = flags | runtime::last_of_level;
      if (overwrites) rounds.push_back(split_off_stores(rounds.back()));
    }
  }

  DraftRound draft_round(const Round& round, Part part, std::map<int, std::deque<Tile>>& tiles) {
    DraftRound made{part, round.moves,
                    std::vector(round.moves.size(), std::vector<Lane>(plan_.block.tiles()))};
    std::vector<Tile> earlier;
    for (std::size_t k = 0; k < round.recipes.size(); ++k) {
      std::deque<Tile>& left = tiles[round.recipes[k]];
      if (part == Part::amplitudes) bring_row_forward(left, earlier);
      earlier.push_back(left.front());
      std::size_t place = 0;
      for (const Tiling::Use& use : left.front().tiling->uses) {
        while (round.moves[place] != use.move) ++place;
        made.lanes[place++][k] = lane(left.front(), use);
      }
      left.pop_front();
    }
    made.tiles = round.recipes.size();
    return made;
  }

  DraftRound split_off_stores(DraftRound& round) const {
    DraftRound stores{.part = Part::overwriting, .tiles = round.tiles, .flags = round.flags};
    while (!round.moves.empty() && dealer_.tiler().move(round.moves.back()).kind == Move::Kind::amplitude) {
      stores.moves.push_back(round.moves.back());
      stores.lanes.push_back(std::move(round.lanes.back()));
      round.moves.pop_back();
      round.lanes.pop_back();
    }
    return stores;
  }

  Lane lane(const Tile& tile, const Tiling::Use& use) {
    const Move& move = dealer_.tiler().move(use.move);
    const FieldTask& task = *tile.task;
    const bool negated = use.alias != nullptr && use.alias->negated;
    Lane made{runtime::made_move | use.call->slot << runtime::slot_shift |
              (negated ? runtime::negated_move : 0)};
    for (int place = 0; std::cmp_less(place, move.operands.size()); ++place) {
      const FieldOperand& operand =
          use.call->operands[use.alias != nullptr
                                 ? std::ranges::find(use.alias->places, place) - use.alias->places.begin()
                                 : place];
      for (unsigned own = 0; std::cmp_less(own, move.states); ++own) {
        for (int k = 0; k < operand.span && (own & ~move.operands[place].bits) == 0; ++k)
          made.stays.push_back(turn_->stay_of_field[operand.fields[tile.state(own)] + k]);
      }
    }
    if (move.kind == Move::Kind::seed) made.numbers = {static_cast<int>(task.legs)};
    if (move.kind == Move::Kind::result) made.numbers = {task.result};
    for (int own = 0; own < move.states && (move.kind == Move::Kind::seed || move.kind == Move::Kind::finish);
         ++own)
      made.stays.push_back(
          turn_->stay_of_field[task.first_field + (move.kind == Move::Kind::seed ? own : tile.state(own))]);
    if (move.kind != Move::Kind::amplitude) return made;
    const int events = plan_.block.rows.events;
    const int state = (task.sector * task.states + tile.first_state) % (plan_.memory.columns / task.size);
    made.numbers = {task.row * plan_.memory.pitch(events) + columns_(state) * events};
    for (const int weight : tile.tiling->weights)
      made.numbers.push_back(columns_.change(state, weight) * events);
    return made;
  }

  const Program& program_;
  const FieldGraph& graph_;
  const BlockChoice& choice_;
  Dealer& dealer_;
  Draft draft_;
  const Turn* turn_ = nullptr;
  ColumnOrder columns_;
  TilePlan plan_;
};

int largest_tile(Registers registers, const KernelSpec& spec) {
  return spec.schedule.shape.tile > 0 ? spec.schedule.shape.tile : registers.amplitude_sums / 2;
}

/// The tiles are halved until the code is short enough to compile in a few seconds.
std::optional<TilePlan> plan_with(Registers registers, const Program& program, const FieldGraph& graph,
                                  const KernelSpec& spec) {
  constexpr std::uint64_t most_instructions = 30'000;
  bool may_overwrite = true;
  for (int states = largest_tile(registers, spec);;) {
    Dealer dealer(program, graph, registers, states);
    const BlockChoice choice = choose_block(program, graph, spec, dealer, may_overwrite);
    if (!choice.turns || (spec.schedule.shape.slices == 0 && loses_to_tables(program, choice)))
      return std::nullopt;
    std::optional<TilePlan> plan = Drafter(program, graph, choice, dealer).write();
    if (!plan) {
      may_overwrite = false;
    } else if (states > 1 && plan->instructions > most_instructions) {
      states /= 2;
    } else {
      const double saving = plan->has_only_whole_rounds ? 0.97 : 1;
      const double misses = std::max(1.0, static_cast<double>(plan->instructions) / cached_instructions);
      // With the fewer registers, the vertices of densities spill some.
      const double spills =
          program.channels > 0 && registers.threads > threads_with_many_registers ? 1.03 : 1;
      plan->cycles = choice.cycles * misses * saving * spills;
      return plan;
    }
  }
}

}  // namespace

int TilePlan::states(Part part) const {
  int most = 1;
  for (const UsedMove& used : runs_of(part) | std::views::join) most = std::max(most, used.move.states);
  return most;
}

int TilePlan::sums(Part part) const {
  int most = 1;
  for (const UsedMove& used : runs_of(part) | std::views::join)
    most = std::max(most, used.move.states * used.move.sums);
  return most;
}

std::optional<TilePlan> plan_tiles(const Program& program, const FieldGraph& graph, const KernelSpec& spec) {
  std::optional<TilePlan> best;
  for (const Registers registers : register_choices(program.precision)) {
    std::optional<TilePlan> next = plan_with(registers, program, graph, spec);
    // The second choice only has more registers.
    if (!next) break;
    for (const std::vector<Run>& runs : next->runs) FJ_CHECK(runs.size() <= runtime::run_mask);
    if (!best || next->cycles < best->cycles) best = std::move(next);
  }
  return best;
}

}  // namespace feynjit::tiles
