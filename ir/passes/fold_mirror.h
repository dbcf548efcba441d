// Parity: half of the helicity combinations need no work of their own.
#pragma once

#include "ir/program/currents.h"

namespace feynjit {

/// With real couplings and no widths, reversing the helicity of every fermion conjugates an amplitude. Where
/// that holds exactly, one of each such pair counts twice. It also serves where it holds but for the scalars
/// of joined exchanges: each pair of amplitudes is then rotated, so that one scalar drops out of the second.
/// With `may_split_lines` it serves beside one width in a diagram too: see split_widths.h.
void fold_mirror(Currents& currents, bool may_split_lines);

}  // namespace feynjit
