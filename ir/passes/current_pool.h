// Adds up terms into currents, and keeps one copy of those that are equal up to a factor.
#pragma once

#include <optional>
#include <span>

#include "ir/passes/rule_book.h"

namespace feynjit {

/// An exact number times g_s to a power times a current.
struct ScaledCurrent {
  int current = 0;
  Number factor = 1;
  int strong_power = 0;
};

/// One oriented vertex on one list of operands.
struct Contribution {
  int target = 0;  ///< the caller's own number for the sum that it belongs to
  int operands = 0, strong_power = 0, orientation = 0;
  Number weight;
};

class CurrentPool {
 public:
  CurrentPool(RuleBook& book, const Constants& constants) : book_(book), constants_(constants) {}

  int operand_list(std::vector<int> currents) { return operand_lists_.intern(std::move(currents)); }
  int add_external(int leg, const StateRequest& request, const Coefficient& mass);

  /// Sums the contributions of each target, and calls `visit(target, current)` for each sum that isn't zero.
  /// `blank(target)` gives its legs, spin and line. Reflected orderings come out as one current.
  template <class Blank, class Visit>
  void add_sums(std::vector<Contribution>& contributions, Blank&& blank, Visit&& visit) {
    sort(contributions);
    for (auto first = contributions.begin(), last = first; first != contributions.end(); first = last) {
      while (last != contributions.end() && last->target == first->target) ++last;
      if (const auto sum = add_sum(blank(first->target), {first, last})) visit(first->target, *sum);
    }
  }

  const Current& operator[](int id) const { return currents_[id]; }
  std::vector<Current> take_currents() { return std::move(currents_).values(); }

 private:
  static void sort(std::vector<Contribution>& contributions);
  std::optional<ScaledCurrent> add_sum(Current current, std::span<const Contribution> contributions);
  void add_terms(Current& current, std::span<const Contribution> same_operands);

  RuleBook& book_;
  const Constants& constants_;
  Interner<std::vector<int>> operand_lists_;
  Interner<Current> currents_;
};

}  // namespace feynjit
