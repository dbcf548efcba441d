// What the masses of a subprocess imply for its events.
#pragma once

#include "service/core/process.h"
#include "service/events/kinematics.h"

namespace feynjit {

ExternalMasses external_masses(const Process& process, std::size_t subprocess);
/// Of random collisions, where the user names none.
double usual_energy(const Process& process, std::size_t subprocess);

}  // namespace feynjit
