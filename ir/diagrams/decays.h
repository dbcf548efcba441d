// MadGraph's rules for giving decays to particles, and the symmetry factors that follow.
#pragma once

#include "ir/diagrams/chain.h"
#include "ir/diagrams/search_budget.h"

namespace feynjit {

/// The chains of one decay clause of a line.
using DecayChoices = std::vector<std::shared_ptr<const Chain>>;

/// Every distinct way to decay the outgoing particles of `core`, each with its symmetry factor. If there is a
/// clause for each decaying particle in turn, each takes its own; else each takes any that fits it.
std::vector<Chain> attach_decays(const Chain& core, const std::vector<DecayChoices>& clauses,
                                 SearchBudget& budget);

}  // namespace feynjit
