// Boosts of whole events.
#pragma once

#include <array>
#include <span>

namespace feynjit::reweight {

using Momentum = std::array<double, 4>;

/// Boosts, without a rotation, to where the sum of the momenta `at_rest` (indices) is at rest. A momentum
/// that ends up at rest within the rounding of a file is put exactly so, since it sets a spin axis. Returns
/// false, having done nothing, if the sum has no rest frame.
bool boost_to_rest(std::span<Momentum> momenta, std::span<const int> at_rest);

}  // namespace feynjit::reweight
