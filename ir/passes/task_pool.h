// Makes the task of each current and of what it reads, in the first group that asks for it.
#pragma once

#include <deque>

#include "ir/passes/routine_library.h"
#include "ir/passes/state_maps.h"
#include "ir/passes/task_graph.h"

namespace feynjit {

class TaskPool {
 public:
  using Item = tasks::Item;

  TaskPool(const Currents& currents, Program& program);

  [[nodiscard]] const Currents& currents() const { return currents_; }
  Program& program() { return program_; }
  RoutineLibrary& library() { return library_; }
  StateMaps& maps() { return maps_; }

  /// To the present group.
  Item* add(Item item);
  /// A task with one state, which only adds up its calls.
  Item* add_sum(Item item, Shape shape);
  /// A call of a routine without mapped operands. It takes those that the routine reads from `offer(k)`.
  tasks::Call call(const RoutineLibrary::Use& use, const auto& offer) {
    tasks::Call made{use.head};
    for (const int k : use.fixed) made.operands.push_back({offer(k)});
    program_.counts.current_operations += use.operations;
    return made;
  }

  Item* current(int id);
  Item* momentum(LegSet legs);
  Item* denominator(LegSet legs, int line);
  Item* strong_power(int power);

  /// Makes it the present one.
  void enter_group(int group) { group_ = group; }
  /// From now on, tasks but seeds are optional. They follow the other currents of their group, in steps of
  /// their own.
  void begin_optional_tasks() { adds_optional_ = true; }
  /// Gives the number of the first.
  int add_result_cells(std::size_t count);
  [[nodiscard]] const std::deque<Item>& items() const { return items_; }
  std::vector<std::vector<Item*>> by_group();

 private:
  Item* add_seed(const RoutineLibrary::Use& use, LegSet legs, unsigned states = 1);

  const Currents& currents_;
  Program& program_;
  RoutineLibrary library_;
  StateMaps maps_;
  int group_ = 0;
  bool adds_optional_ = false;
  std::deque<Item> items_;
  std::vector<Item*> current_items_;
  std::map<LegSet, Item*> momenta_;
  std::map<std::pair<LegSet, int>, Item*> denominators_;
  std::map<int, Item*> strong_powers_;
};

std::string to_text(const TaskPool& pool);

}  // namespace feynjit
