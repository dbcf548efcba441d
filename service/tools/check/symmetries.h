// The symmetries that a subprocess should have, and those that its card gives up by design.
#pragma once

#include "ir/diagrams/chain.h"
#include "service/tools/check/sample.h"

namespace feynjit::check {

/// The kinds of massless vector or tensor among the legs. A particle stands for its antiparticle too.
std::vector<int> gauge_bosons(const Chain& chain, const Model& model);

/// Swaps of identical particles, or of identical decays, from which all their permutations follow.
std::vector<Swap> identical_swaps(const Chain& chain);

/// Why even a sound model need not be gauge invariant here. Empty if it must be.
std::string gauge_exemption(const Chain& chain, int boson, const Model& model);
/// The same for a boost.
std::string boost_exemption(const Chain& chain, const Model& model);

}  // namespace feynjit::check
