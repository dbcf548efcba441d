// The choices of particles that a line's multiparticles allow, before any diagram is looked for.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "ir/diagrams/chain.h"
#include "ir/diagrams/conserved_numbers.h"
#include "ir/diagrams/search_budget.h"

namespace feynjit {

/// Generation visits every subset of a line's own legs, and every way to split each.
constexpr std::size_t max_legs_of_a_line = 12;

class Candidates {
 public:
  /// Leaves the line's decays aside. Throws UserError if it has too many legs or final states.
  Candidates(const ProcessLine& line, const ConservedNumbers& conserved, SearchBudget& budget);

  /// In MadGraph's order, but for those that break a conservation law.
  void for_each(const std::function<void(Chain)>& visit) const;
  /// About the least that generating them all will take.
  [[nodiscard]] std::uint64_t least_steps() const;

 private:
  struct Side {
    std::array<int, max_legs_of_a_line> particles{};
    ConservedNumbers::Sum numbers = 0;
    std::uint64_t content = 0;  ///< a sum of hashes, so that the order need not matter
  };

  [[nodiscard]] std::vector<Side> sides(const std::vector<LegChoice>& words, bool ordered,
                                        const ConservedNumbers& conserved, SearchBudget& budget) const;
  /// The final states with the same quantum numbers.
  [[nodiscard]] std::span<const Side> reachable(const Side& incoming) const;

  const ProcessLine* line_;
  std::vector<Side> incoming_;
  std::vector<Side> outgoing_;  ///< sorted by their quantum numbers
};

}  // namespace feynjit
