// The choices of particles that a line's multiparticles allow, before any diagram is looked for.
#pragma once

#include <array>
#include <functional>

#include "ir/diagrams/chain.h"
#include "ir/diagrams/search_budget.h"
#include "ir/diagrams/vertex_index.h"

namespace feynjit {

/// Generation visits every subset of a line's own legs, and every way to split each.
constexpr std::size_t max_legs_of_a_line = 12;

class Candidates {
 public:
  /// Leaves the line's decays aside. Throws UserError if it has too many legs or final states.
  Candidates(const ProcessLine& line, const Model& model, const VertexIndex& index, SearchBudget& budget);

  /// In MadGraph's order, but for those that break a conserved charge.
  void for_each(const std::function<void(Chain)>& visit) const;
  /// About the least that generating them all will take.
  [[nodiscard]] std::uint64_t least_steps() const;

 private:
  struct Side {
    std::array<int, max_legs_of_a_line> particles{};
    double charge = 0;
    std::uint64_t content = 0;  ///< a sum of hashes, so that the order need not matter
  };

  [[nodiscard]] std::vector<Side> sides(const std::vector<LegChoice>& words, bool ordered, const Model& model,
                                        SearchBudget& budget) const;
  [[nodiscard]] bool balances(const Side& incoming, const Side& outgoing) const;

  const ProcessLine* line_;
  bool conserves_charge_;
  std::vector<Side> incoming_, outgoing_;
};

}  // namespace feynjit
