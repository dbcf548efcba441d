#include "kernels/schedules/tiles/turns.h"

#include <algorithm>
#include <ranges>

namespace feynjit::tiles {
namespace {

unsigned free_bits_of(const FieldTask& task, const std::vector<int>& states) {
  unsigned bits = 0;
  for (std::size_t bit = 0; bit < task.bits.size(); ++bit) {
    const int weight = task.bits[bit];
    const auto has_partner = [&](int state) {
      return std::ranges::binary_search(states, state / weight % 2 == 0 ? state + weight : state - weight);
    };
    bits |= std::ranges::all_of(states, has_partner) ? 1U << bit : 0;
  }
  return bits;
}

class TurnPlanner {
 public:
  TurnPlanner(const FieldGraph& graph, int count, Habits habits)
      : graph_(graph),
        habits_(habits),
        width_(graph.sectors * graph.amplitude_states / count),
        held_(graph.fields, -1) {
    for (; turn_ < count; ++turn_) add_turn();
    plan_.has_seeds_ahead = habits.seeds_ahead;
    for (Stay& stay : plan_.stays) {
      if (habits.seeds_ahead && stay.first == Moment{0, 0}) stay.last = {count, 0};
    }
  }

  Turns take() && { return std::move(plan_); }

 private:
  /// Of those that this turn needs and memory lacks. All seeds and results belong to the first.
  std::vector<int> due_states(const FieldTask& task) {
    const bool is_due_at_first =
        turn_ == 0 && (task.kind == StepKind::seeds || task.result >= 0 ||
                       (habits_.keeping == Keeping::ahead && reads_only_seeds(task)));
    std::vector<int> states;
    for (int state = 0; state < task.states; ++state) {
      if (task.kind == StepKind::amplitudes) {
        if ((task.sector * task.states + state) / width_ == turn_) states.push_back(state);
        continue;
      }
      const int field = task.first_field + state;
      if (needed_[field] == 0 && !is_due_at_first) continue;
      if (held_[field] >= 0) continue;
      states.push_back(state);
      held_[field] = static_cast<int>(plan_.stays.size());
      plan_.stays.push_back({.size = task.result < 0 ? task.size : 0});
    }
    return states;
  }

  static void for_each_operand(const FieldTask& task, const auto& visit) {
    for (const FieldCall& call : task.calls) std::ranges::for_each(call.operands, visit);
    std::ranges::for_each(task.last.operands, visit);
  }

  [[nodiscard]] bool reads_only_seeds(const FieldTask& task) const {
    bool all = true;
    for_each_operand(task, [&](const FieldOperand& read) {
      all = all && graph_.tasks[read.task].kind == StepKind::seeds;
    });
    return all;
  }

  /// The last first.
  std::vector<Piece> due_pieces() {
    needed_.assign(graph_.fields, 0);
    std::vector<Piece> pieces;
    for (int id = static_cast<int>(graph_.tasks.size()) - 1; id >= 0; --id) {
      const FieldTask& task = graph_.tasks[id];
      const std::vector<int> states = due_states(task);
      if (states.empty()) continue;
      for_each_operand(task, [&](const FieldOperand& operand) {
        for (const int state : states) std::fill_n(needed_.begin() + operand.fields[state], operand.span, 1);
      });
      pieces.push_back({id, states, free_bits_of(task, states)});
    }
    return pieces;
  }

  [[nodiscard]] bool is_kept(const Piece& piece) const {
    const FieldTask& task = graph_.tasks[piece.task];
    return habits_.keeping <= Keeping::all || std::cmp_equal(piece.states.size(), task.states) ||
           (habits_.keeping == Keeping::inner && task.feeds_currents);
  }

  /// Of each task that is among the pieces, and no amplitude.
  [[nodiscard]] std::vector<int> levels_of(const std::vector<Piece>& pieces) const {
    std::vector<int> levels(graph_.tasks.size());
    const auto place = [&](int id, int earliest) {
      const FieldTask& task = graph_.tasks[id];
      if (task.kind != StepKind::currents) return;
      levels[id] = earliest;
      for_each_operand(
          task, [&](const FieldOperand& read) { levels[id] = std::max(levels[id], levels[read.task] + 1); });
    };
    std::vector<char> goes_first(graph_.tasks.size());
    for (const Piece& piece : pieces | std::views::reverse) {
      const FieldTask& task = graph_.tasks[piece.task];
      if (habits_.results_first && task.result >= 0) goes_first[piece.task] = 1;
      if (goes_first[piece.task] != 0)
        for_each_operand(task, [&](const FieldOperand& read) { goes_first[read.task] = 1; });
    }
    for (const Piece& piece : pieces) {
      if (goes_first[piece.task] != 0) place(piece.task, 1);
    }
    // The last level only multiplies densities, and leaves warps and memory for the smallest currents.
    const int earliest = std::max(1, std::ranges::max(levels) - 1);
    for (const Piece& piece : pieces) {
      if (goes_first[piece.task] == 0) place(piece.task, earliest);
    }
    return levels;
  }

  void note_stays(const Piece& piece, Moment now, const std::vector<int>& stay_of_field) {
    const FieldTask& task = graph_.tasks[piece.task];
    for (const int state : piece.states) {
      if (task.kind != StepKind::amplitudes) {
        Stay& stay = plan_.stays[stay_of_field[task.first_field + state]];
        stay.first = stay.last = now;
      }
      for_each_operand(task, [&](const FieldOperand& read) {
        for (const int stay : std::span(stay_of_field).subspan(read.fields[state], read.span))
          plan_.stays[stay].last = std::max(plan_.stays[stay].last, now);
      });
    }
  }

  void add_turn() {
    std::vector<Piece> pieces = due_pieces(), amplitudes;
    std::ranges::reverse(pieces);
    Turn turn{std::vector<std::vector<Piece>>(2), held_};
    const std::vector<int> levels = levels_of(pieces);
    for (Piece& piece : pieces) {
      const FieldTask& task = graph_.tasks[piece.task];
      const int level = task.kind == StepKind::amplitudes ? Moment::amplitudes : levels[piece.task];
      note_stays(piece, {turn_, level}, turn.stay_of_field);
      if (level == Moment::amplitudes) {
        amplitudes.push_back(std::move(piece));
        continue;
      }
      if (!is_kept(piece)) {
        for (const int state : piece.states) held_[task.first_field + state] = -1;
      }
      turn.levels.resize(std::max<std::size_t>(turn.levels.size(), level + 1));
      turn.levels[level].push_back(std::move(piece));
    }
    turn.levels.push_back(std::move(amplitudes));
    plan_.turns.push_back(std::move(turn));
  }

  const FieldGraph& graph_;
  Habits habits_;
  int width_, turn_ = 0;
  std::vector<int> held_;  // the stay of each field that is in memory
  std::vector<char> needed_;
  Turns plan_;
};

}  // namespace

Turns plan_turns(const FieldGraph& graph, int count, Habits habits) {
  return TurnPlanner(graph, count, habits).take();
}

}  // namespace feynjit::tiles
