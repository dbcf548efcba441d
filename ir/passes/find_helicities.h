#pragma once

#include "ir/passes/sum_currents.h"
#include "ir/program/helicity_choice.h"

namespace feynjit {

/// Finds the helicity combinations that vanish by the chiralities of massless fermions. `options` are those
/// of the sum over all.
HelicityChoice find_helicities(const DiagramGraph& graph, const std::vector<Group>& groups,
                               const Parameters& parameters, const SummationOptions& options);

}  // namespace feynjit
