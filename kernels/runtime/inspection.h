// Whether an event's numbers can be those of its process. The host includes this too.
#pragma once

#include "ir/program/twofold.h"
#include "kernels/runtime/job.h"

namespace feynjit::runtime {

/// How far p^2 may be from m^2, as a share of E^2, and how much momentum may be missing, as a share of the
/// incoming energy. Rounding to four digits stays below it.
constexpr double momentum_tolerance = 2.5e-3;
/// In GeV^2. Generators give masses to particles that a model leaves without, and the reverse, up to a b
/// quark's.
constexpr double light_mass_squared = 36;
/// No event has a stronger coupling. A larger number is g_s, a weight or a scale.
constexpr double largest_alpha_s = 1;

// In these, `p(leg, mu)` gives a number, or a vector with one for each event. A result above zero is a fault.

template <class Components>
FJ_INLINE auto total_incoming(int incoming, Components p, int mu) {
  return incoming == 2 ? p(0, mu) + p(1, mu) : p(0, mu);
}

template <class Components>
FJ_INLINE auto incoming_mass_squared(int incoming, Components p) {
  const auto total = [&](int mu) { return total_incoming(incoming, p, mu); };
  return total(0) * total(0) - total(1) * total(1) - total(2) * total(2) - total(3) * total(3);
}

template <class Lanes>
FJ_INLINE Lanes larger(const Lanes& a, const Lanes& b) {
  return a > b ? a : b;
}

/// `s` is the incoming mass squared. A light mass must be small beside it too, or low energies would go
/// unchecked.
template <class Lanes, class Components>
FJ_INLINE Lanes shell_fault(Components p, int leg, double mass, const Lanes& s) {
  const Lanes energy = p(leg, 0), signed_square = energy * larger<Lanes>(energy, -energy);
  const Lanes excess =
      signed_square - p(leg, 1) * p(leg, 1) - p(leg, 2) * p(leg, 2) - p(leg, 3) * p(leg, 3) - mass * mass;
  const Lanes share = (mass == 0 ? 0.25 : 0.01) * s;
  const Lanes light = share < Lanes(light_mass_squared) ? share : Lanes(light_mass_squared);
  return larger<Lanes>(excess, -excess) - larger<Lanes>(momentum_tolerance * signed_square, light);
}

/// Outgoing minus incoming.
template <class Components>
FJ_INLINE auto imbalance(int legs, int incoming, Components p, int mu) {
  auto sum = -total_incoming(incoming, p, mu);
  FJ_UNROLL
  for (int leg = incoming; leg < legs; ++leg) sum += p(leg, mu);
  return sum;
}

/// It is NaN or infinite if a component is.
template <class Components>
FJ_INLINE auto balance_fault(int legs, int incoming, Components p) {
  const auto allowed = momentum_tolerance * total_incoming(incoming, p, 0);
  auto fault = -allowed * allowed;
  FJ_UNROLL
  for (int mu = 0; mu < 4; ++mu) {
    const auto missing = imbalance(legs, incoming, p, mu);
    fault += missing * missing;
  }
  return fault;
}

/// The status that an event has before it is evaluated, as a number. `coupling` is 4 pi alpha_s.
template <class Lanes, class Components>
FJ_INLINE Lanes inspect(const Job& job, int legs, int incoming, Components p, const Lanes& coupling) {
  const Lanes balance = balance_fault(legs, incoming, p);
  Lanes worst = balance;
  if (!job.allows_off_shell) {
    const Lanes s = incoming_mass_squared(incoming, p);
    FJ_UNROLL
    for (int leg = 0; leg < legs; ++leg) worst = larger(worst, shell_fault(p, leg, job.masses[leg], s));
  }
  const Lanes bad_input(as_number(EventStatus::bad_input));
  Lanes status =
      if_positive(worst, Lanes(as_number(EventStatus::bad_momenta)), Lanes(as_number(EventStatus::ok)));
  status = (balance + coupling) * 0.0 == Lanes(0) ? status : bad_input;
  status = coupling < Lanes(0) ? bad_input : status;
  return job.allows_large_alpha_s ? status
                                  : if_positive(coupling - four_pi * largest_alpha_s, bad_input, status);
}

template <class Lanes>
FJ_INLINE Lanes nan_unless_ok(const Lanes& status, const Lanes& number) {
  return if_positive(status, Lanes(FJ_NAN), number);
}

}  // namespace feynjit::runtime
