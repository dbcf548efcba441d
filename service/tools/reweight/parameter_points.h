// Comparing the parameter points of a reweighting.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/model/parameters.h"

namespace feynjit::reweight {

/// A line "set param_card BLOCK CODES NEW # orig: OLD" for each input that differs. The models may differ
/// too.
std::string describe_changes(const Parameters& before, const Parameters& after);

std::vector<bool> massless_particles(const Parameters& parameters);

/// The parameters at the GenericPoint of these.
Parameters generic_point(std::span<const Parameters> points);

}  // namespace feynjit::reweight
