// How a kernel for one helicity is told which.
#pragma once

#include <optional>
#include <set>
#include <span>

#include "ir/diagrams/graph.h"
#include "ir/program/constants.h"

namespace feynjit {

struct HelicityChoice {
  /// Each with the helicities that it has in any combination that doesn't vanish.
  std::vector<Leg> legs;
  LegSet chiral = 0;               ///< the massless fermions that can have either helicity
  std::set<LegSet> sectors = {0};  ///< those that don't vanish, by their right-handed legs among these
  /// The zeros that the search for the sectors has relied on, if there was one.
  std::optional<Constants> constants = {};

  /// The `input_state` of each leg, for helicities in the card's order. All are zero if the amplitude is.
  [[nodiscard]] std::vector<unsigned char> states(std::span<const int> helicities) const;
};

std::string to_text(const HelicityChoice& choice);

}  // namespace feynjit
