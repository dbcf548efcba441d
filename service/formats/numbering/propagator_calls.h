// What a MadEvent matrix element does to its propagators. Its process card does not tell: some releases drop
// the t-channel widths whatever the card says.
#pragma once

#include "service/formats/numbering/fortran_source.h"

namespace feynjit {

struct PropagatorCalls {
  bool has_t_channel_width = false;
  /// Some propagator is switched off near its pole, as `$ x` in a process asks.
  bool on_shell_veto = false;
};

/// Follows the legs through the wavefunction calls of a matrix*.f.
PropagatorCalls inspect_propagator_calls(const FortranSource& matrix, int incoming);

}  // namespace feynjit
