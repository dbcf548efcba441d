// States whose derivative by the momentum is right everywhere.
#pragma once

#include "ir/program/states.h"

namespace feynjit {

/// The values of particle_states. Those have a phase, and a basis, that jump on the z axis and at rest, which
/// is where beams and decaying particles are. These follow a change of the momentum by a small Lorentz
/// transformation instead: a boost if the request has all states of a massive particle, and else a rotation.
/// The two kinds differ by a change of basis, which no sum of squares sees.
std::vector<Field> movable_states(Builder& builder, StateRequest request, const Momentum& p, Value mass);

}  // namespace feynjit
