// The boost into the rest frame of an event's incoming legs. The host includes this too.
#pragma once

#include "kernels/runtime/inspection.h"

namespace feynjit::runtime {

/// Component `mu` of a leg there. `p(leg, mu)` gives a number, or a vector with one for each event.
template <class Components>
FJ_INLINE auto boosted_to_rest(int legs, int incoming, Components p, int leg, int mu) {
  using Lanes = decltype(p(0, 0));
  const auto total = [&](int nu) { return total_incoming(incoming, p, nu); };
  const Lanes mass = square_root(incoming_mass_squared(incoming, p));
  // Rounding would leave a leg that is alone on its side a small momentum, which its helicity would follow.
  if (leg < incoming ? incoming == 1 : legs == incoming + 1) return mu == 0 ? mass : Lanes(0);
  const Lanes energy =
      (p(leg, 0) * total(0) - p(leg, 1) * total(1) - p(leg, 2) * total(2) - p(leg, 3) * total(3)) / mass;
  return mu == 0 ? energy : p(leg, mu) - (p(leg, 0) + energy) / (total(0) + mass) * total(mu);
}

/// The same, for the events that the job wants boosted.
template <class Components>
FJ_INLINE auto in_rest_frame(const Job& job, int legs, int incoming, Components p, int leg, int mu) {
  using Lanes = decltype(p(0, 0));
  const Lanes boosted = boosted_to_rest(legs, incoming, p, leg, mu);
  if (!job.boosts_only_along_z) return boosted;
  constexpr double rounding_squared = 1e-14;
  const auto square = [&](int nu) {
    return total_incoming(incoming, p, nu) * total_incoming(incoming, p, nu);
  };
  return if_positive(square(1) + square(2) - rounding_squared * square(0), p(leg, mu), boosted);
}

}  // namespace feynjit::runtime
