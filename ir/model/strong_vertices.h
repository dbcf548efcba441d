// Where the strong coupling hides in a model that has no input for alpha_s.
#pragma once

#include <vector>

#include "ir/model/model.h"

namespace feynjit {

/// For each vertex, whether it should follow an event's alpha_s: it has a power of the order QCD, or a
/// massless colour-octet vector, or a coupling that depends on what a model with colour calls `G` or `aS`.
std::vector<bool> strong_vertices(const Model& model);

}  // namespace feynjit
