// Whether reversing the helicity of every fermion conjugates the amplitudes.
#pragma once

#include <optional>

#include "ir/program/currents.h"

namespace feynjit {

/// Without their scalars, what `image` adds to the mirrored sector is `factor` times the conjugate of what
/// `own` adds to its own. Both are currents that join_exchanges has made.
struct MirroredExchange {
  int own = 0, image = 0;
  Number factor;
};

struct MirroredSector {
  int image = 0;
  /// Every diagram has just one of them. If no sector has any, the amplitudes agree up to a phase.
  std::vector<MirroredExchange> exchanges;
};

/// By sector.
using Mirror = std::vector<MirroredSector>;

/// It holds for all momenta, and for all parameters for which the constants' assumptions do. Without
/// exchanges, the mirrored amplitudes have the conjugate of each denominator.
std::optional<Mirror> find_mirror(const Currents& currents);

}  // namespace feynjit
