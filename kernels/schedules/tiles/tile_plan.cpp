#include "kernels/schedules/tiles/tile_plan.h"

#include <cmath>
#include <deque>
#include <ranges>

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
        plan_{choice.block, choice.memory, choice.colour_method, choice.colour_code,
              static_cast<int>(choice.turns->turns.size())} {}

  /// None if the amplitudes of some turn can't wait in registers.
  std::optional<TilePlan> write() && {
    for (const Turn& turn : choice_.turns->turns) {
      turn_ = &turn;
      if (&turn == choice_.turns->turns.data()) add_level(turn.levels[0], Part::seeds, 0);
      const std::size_t last = turn.levels.size() - 1;
      for (std::size_t level = 1; level < last; ++level)
        add_level(turn.levels[level], Part::currents, level + 1 == last ? runtime::last_of_currents : 0);
      if (!add_level(turn.levels[last], Part::amplitudes, 0)) return std::nullopt;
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

  /// The colour sum takes the columns in any order. Neighbouring tiles write to different banks if the bits
  /// that tell them apart are the lowest.
  void order_columns(const std::vector<Piece>& level, int bits) {
    const int states = plan_.memory.columns / graph_.parts;
    std::map<int, int> tiles_with;
    for (const Piece& piece : level) {
      for (const int weight : graph_.tasks[piece.task].bits) tiles_with.try_emplace(weight);
      for (const int weight : dealer_.tiling(piece, bits).weights) ++tiles_with[weight];
    }
    low_weights_.clear();
    for (const auto& [weight, count] : tiles_with) {
      if (states % (2 * weight) == 0 && std::cmp_less(count, level.size())) low_weights_.push_back(weight);
    }
    std::ranges::stable_sort(low_weights_, {}, [&](int weight) { return tiles_with[weight]; });
  }

  /// Of the real part, for a state of the turn.
  [[nodiscard]] int column_of(int state) const {
    if (program_.events) return state;
    std::vector<int> falling = low_weights_;
    std::ranges::sort(falling, std::greater());
    int column = state;
    for (const int weight : falling) column = column / (2 * weight) * weight + column % weight;
    for (const int weight : low_weights_ | std::views::reverse) column = 2 * column + state / weight % 2;
    return column;
  }

  bool add_level(const std::vector<Piece>& level, Part part, unsigned flags) {
    const bool overwrites = part == Part::amplitudes && plan_.memory.overwrites;
    const std::optional<Deal> deal = deal_level(dealer_, level, plan_.block, overwrites);
    if (!deal) return false;
    if (part == Part::amplitudes) order_columns(level, deal->bits);
    std::map<int, std::deque<Tile>> tiles = cut(level, deal->bits);
    for (std::size_t warp = 0; warp < draft_.size(); ++warp) {
      std::vector<DraftRound>& rounds = draft_[warp];
      for (const Round& round : deal->rounds[warp]) rounds.push_back(draft_round(round, part, tiles));
      if (deal->rounds[warp].empty()) rounds.push_back({part});
      rounds.back().flags = flags | runtime::last_of_level;
      if (overwrites) rounds.push_back(split_off_stores(rounds.back()));
    }
    return true;
  }

  DraftRound draft_round(const Round& round, Part part, std::map<int, std::deque<Tile>>& tiles) {
    DraftRound made{part, round.moves,
                    std::vector(round.moves.size(), std::vector<Lane>(plan_.block.tiles()))};
    for (std::size_t k = 0; k < round.recipes.size(); ++k) {
      std::deque<Tile>& left = tiles[round.recipes[k]];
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
    made.numbers = {task.row * plan_.memory.pitch(events) + column_of(state) * events};
    for (const int weight : tile.tiling->weights)
      made.numbers.push_back((column_of(state + weight) - column_of(state)) * events);
    return made;
  }

  const Program& program_;
  const FieldGraph& graph_;
  const BlockChoice& choice_;
  Dealer& dealer_;
  Draft draft_;
  const Turn* turn_ = nullptr;
  std::vector<int> low_weights_;  // of the bits that make the lowest ones of a column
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
    if (!choice.turns) return std::nullopt;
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
    if (!next) continue;
    for (const std::vector<Run>& runs : next->runs) FJ_CHECK(runs.size() <= runtime::run_mask);
    if (!best || next->cycles < best->cycles) best = std::move(next);
  }
  return best;
}

bool suits_tiles(const Program& program, const FieldGraph& graph, const KernelSpec& spec) {
  const Registers registers = register_choices(program.precision)[0];
  Dealer dealer(program, graph, registers, largest_tile(registers, spec));
  const BlockChoice choice = choose_block(program, graph, spec, dealer, true);
  if (!choice.turns || (spec.schedule.shape.slices == 0 && loses_to_tables(program, choice))) return false;
  // Only the steps tell whether the amplitudes of every turn can wait in registers.
  return fits_in_a_block(program, graph, spec) || plan_tiles(program, graph, spec);
}

}  // namespace feynjit::tiles
