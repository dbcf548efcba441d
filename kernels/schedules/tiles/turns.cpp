#include "kernels/schedules/tiles/turns.h"

#include <algorithm>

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
  TurnPlanner(const FieldGraph& graph, int count, Keeping keeping)
      : graph_(graph),
        keeping_(keeping),
        width_(graph.sectors * graph.amplitude_states / count),
        held_(graph.fields, -1) {
    for (; turn_ < count; ++turn_) add_turn();
  }

  Turns take() && { return std::move(plan_); }

 private:
  /// Of those that this turn needs and memory lacks. All seeds and results belong to the first.
  std::vector<int> due_states(const FieldTask& task) {
    std::vector<int> states;
    for (int state = 0; state < task.states; ++state) {
      if (task.kind == StepKind::amplitudes) {
        if ((task.sector * task.states + state) / width_ == turn_) states.push_back(state);
        continue;
      }
      const int field = task.first_field + state;
      if (needed_[field] == 0 && (turn_ > 0 || (task.kind != StepKind::seeds && task.result < 0))) continue;
      if (held_[field] < 0) {
        states.push_back(state);
        held_[field] = static_cast<int>(plan_.stays.size());
        plan_.stays.push_back({turn_, turn_, task.size});
      }
      plan_.stays[held_[field]].last_turn = turn_;
    }
    return states;
  }

  static void for_each_operand(const FieldTask& task, const auto& visit) {
    for (const FieldCall& call : task.calls) std::ranges::for_each(call.operands, visit);
    std::ranges::for_each(task.last.operands, visit);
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
    return keeping_ == Keeping::all || std::cmp_equal(piece.states.size(), task.states) ||
           (keeping_ == Keeping::inner && task.feeds_currents);
  }

  void add_turn() {
    std::vector<Piece> pieces = due_pieces(), amplitudes;
    std::ranges::reverse(pieces);
    Turn turn{std::vector<std::vector<Piece>>(2), held_};
    std::vector<std::size_t> levels(graph_.tasks.size());
    for (Piece& piece : pieces) {
      const FieldTask& task = graph_.tasks[piece.task];
      if (task.kind == StepKind::amplitudes) {
        amplitudes.push_back(std::move(piece));
        continue;
      }
      std::size_t& level = levels[piece.task];
      level = task.kind == StepKind::seeds ? 0 : 1;
      for_each_operand(task,
                       [&](const FieldOperand& read) { level = std::max(level, levels[read.task] + 1); });
      if (!is_kept(piece)) {
        for (const int state : piece.states) held_[task.first_field + state] = -1;
      }
      turn.levels.resize(std::max(turn.levels.size(), level + 1));
      turn.levels[level].push_back(std::move(piece));
    }
    turn.levels.push_back(std::move(amplitudes));
    plan_.turns.push_back(std::move(turn));
  }

  const FieldGraph& graph_;
  Keeping keeping_;
  int width_, turn_ = 0;
  std::vector<int> held_;  // the stay of each field that is in memory
  std::vector<char> needed_;
  Turns plan_;
};

}  // namespace

Turns plan_turns(const FieldGraph& graph, int count, Keeping keeping) {
  return TurnPlanner(graph, count, keeping).take();
}

}  // namespace feynjit::tiles
