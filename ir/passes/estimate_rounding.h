// Tasks that estimate an event's rounding error beside its value, with a few numbers for each current.
//
// A current's *size* is the mean square of its numbers, and its *noise* that of their errors, in units of one
// rounding. Errors count as random, so each step passes on the noise of an operand times the sizes of the
// others. Noise never cancels; where the amplitudes do, it outgrows them. A denominator's *condition* is the
// mean square of its terms over its own square: its error scales whole diagrams, and is summed apart.
#pragma once

#include "ir/passes/rounding_routines.h"
#include "ir/passes/task_pool.h"

namespace feynjit {

class RoundingEstimate {
 public:
  explicit RoundingEstimate(TaskPool& pool);

  /// In the group of these amplitudes.
  void add(const std::vector<Amplitude>& amplitudes);
  /// In the last group. Adds the results that ir/program/rounding.h reads, and gives the program its model.
  void finish();

 private:
  using Item = tasks::Item;
  using Calls = std::vector<tasks::Call>;

  Item* measure(int id);
  /// Calls of the sums of short runs, which a GPU's threads can share.
  Calls in_runs(const Calls& calls);
  /// A task that adds them up.
  Item* total(Calls calls, int result = -1);

  TaskPool& pool_;
  const Currents& currents_;
  RoundingRoutines routines_;
  std::vector<Item*> measures_;
  std::map<int, Calls> noises_;  // by order class
  std::map<std::pair<LegSet, int>, tasks::Call> conditions_;
};

}  // namespace feynjit
