#pragma once

#include "ir/passes/state_maps.h"

namespace feynjit {

/// All but the place of the channels. The program's amplitudes have both parts, and are not sliced.
EventLayout lay_out_events(const Currents& currents, const Program& program, const StateMaps& maps,
                           std::uint64_t denominator);

}  // namespace feynjit
