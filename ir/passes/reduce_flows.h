// A smaller colour basis, from the exact linear relations among the flows' amplitudes.
#pragma once

#include "ir/program/currents.h"

namespace feynjit {

/// Drops each flow whose amplitude is a fixed combination of those of earlier flows, and gives the others the
/// colour tensors that make up for it. For n gluons that leaves the (n-2)! of Del Duca, Dixon and Maltoni.
void reduce_flows(Currents& currents);

}  // namespace feynjit
