// What the masses of a subprocess imply for its events.
#pragma once

#include "service/engine/input_faults.h"

namespace feynjit {

/// Of random collisions, where the user names none.
double usual_energy(const Process& process, std::size_t subprocess);

}  // namespace feynjit
