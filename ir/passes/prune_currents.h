#pragma once

#include "ir/program/currents.h"

namespace feynjit {

/// Keeps the currents and sectors that some product needs, and puts each current after its operands.
void prune_currents(Currents& currents);

}  // namespace feynjit
