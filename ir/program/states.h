// The wave functions of particles, with MadGraph's axes: helicity states in the frame of the event.
#pragma once

#include "ir/model/spin.h"
#include "ir/program/builder.h"

namespace feynjit {

struct StateRequest {
  Spin spin = Spin::scalar;
  bool incoming = false;
  std::vector<int> helicities;
  /// For a massless boson: a gauge transformation adds p / E to each transverse vector.
  bool gauge_shifted = false;
  /// There is one field: that of the helicity which each event names in `input_state`.
  bool is_chosen = false;
  bool is_movable = false;  ///< for a gradient: see movable_states

  auto operator<=>(const StateRequest&) const = default;
};

/// A field for each helicity, at the physical momentum `p`. `mass` has its sign, and is zero if there is
/// none. A fermion is a column: u if it comes in and v if it goes out, for particle and antiparticle alike.
/// Where a boson has both h and -h, two real combinations stand for them: they give the same helicity sum,
/// and currents stay real.
std::vector<Field> particle_states(Builder& builder, const StateRequest& request, const Momentum& p,
                                   Value mass);

/// Applies the numerator of a polarised outgoing particle that decays: the sum over its chosen states, built
/// from its off-shell momentum `p`. Over all states, on shell, that is the usual numerator.
/// Only the sign of `mass` counts.
Field project_on_states(Builder& builder, const StateRequest& request, const Momentum& p, Value mass,
                        const Field& field);

}  // namespace feynjit
