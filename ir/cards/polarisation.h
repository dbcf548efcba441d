// The braces after a particle: `z{T}`, `e-{L}`, `w+{0,+}`.
#pragma once

#include <string_view>
#include <vector>

#include "ir/cards/process_card.h"

namespace feynjit {

/// LegChoice::helicities for what stands between the braces. Each of `particles` must have all those states.
std::vector<int> parse_polarisation(std::string_view text, const std::vector<int>& particles,
                                    const Model& model, const Location& where);

/// Refuses `z{T} z`: outgoing legs that can hold the same particle need equal or disjoint polarisations, or
/// they have no symmetry factor.
void check_polarisations(const ProcessLine& line, const Model& model);

}  // namespace feynjit
