// Boosts of whole events.
#pragma once

#include <array>
#include <span>

#include "service/formats/events/kinematics.h"

namespace feynjit::reweight {

using Momentum = std::array<double, 4>;

/// Boosts, without a rotation, to where the sum of the momenta `at_rest` (indices) is at rest. A momentum
/// that ends up at rest within the rounding of a file is put exactly so, since it sets a spin axis. Returns
/// false, having done nothing, if the sum has no rest frame.
bool boost_to_rest(std::span<Momentum> momenta, std::span<const int> at_rest);

/// To the rest frame of the `incoming` first momenta, and from there to that of the `frame_legs`, which
/// ascend, if there are any. Throws UserError if the event lacks either.
void boost_to_partonic_frame(std::span<Momentum> momenta, std::size_t incoming,
                             std::span<const int> frame_legs, const EventPlace& place);

}  // namespace feynjit::reweight
