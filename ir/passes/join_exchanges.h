// Takes couplings and propagators out of the recursion.
#pragma once

#include "ir/program/currents.h"

namespace feynjit {

/// Two massless fermions make the same conserved current for every vector boson, such as a photon and a Z.
/// Terms that differ only in that boson become one, whose line is the sum of their couplings over their
/// denominators.
void join_exchanges(Currents& currents);

}  // namespace feynjit
