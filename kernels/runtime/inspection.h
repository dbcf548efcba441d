// Whether an event's numbers can be those of its process. The host includes this too.
#pragma once

#include "ir/program/twofold.h"
#include "kernels/runtime/job.h"

namespace feynjit::runtime {

/// How far p^2 may be from m^2, as a share of E^2, in numbers of four digits and in any others. The first
/// is also how much momentum may be missing, as a share of the incoming energy.
constexpr double coarse_tolerance = 2.5e-3, fine_tolerance = 2.5e-4;
/// In GeV^2, beyond any collider. Whole numbers that are so large were not rounded: they are in MeV.
constexpr double largest_rounded_s = 2.5e11;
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

template <class Lanes>
FJ_INLINE Lanes magnitude(const Lanes& number) {
  return larger<Lanes>(number, -number);
}

template <class Lanes>
FJ_INLINE bool is_any_positive(const Lanes& numbers) {
  if constexpr (sizeof(Lanes) == sizeof(double)) {
    return numbers > 0;
  } else {
    return __builtin_reduce_or(numbers > Lanes(0)) != 0;
  }
}

/// The coarse tolerance would hide a top's mass from 3.5 TeV on, so only events that look rounded get it: in
/// four digits, a component above 100 GeV has at most one decimal.
template <class Lanes, class Components>
FJ_INLINE Lanes shell_tolerance(int legs, int incoming, Components p, const Lanes& s) {
  constexpr double drops_fraction = 0x1p52, noise_of_a_float = 0.01;
  Lanes fraction(0);
  FJ_UNROLL
  for (int slot = 4 * incoming; slot < 4 * legs; ++slot) {
    const Lanes tenths = 10.0 * magnitude<Lanes>(p(slot / 4, slot % 4));
    const Lanes rest = magnitude<Lanes>(tenths + drops_fraction - drops_fraction - tenths);
    fraction = larger(fraction, if_positive<Lanes>(tenths - 1000.0, rest, Lanes(0)));
  }
  return if_positive(larger<Lanes>(fraction - noise_of_a_float, s - largest_rounded_s), Lanes(fine_tolerance),
                     Lanes(coarse_tolerance));
}

/// `s` is the incoming mass squared. A light mass must be small beside it too, or low energies would go
/// unchecked.
template <class Lanes, class Components, class Mass>
FJ_INLINE Lanes shell_fault(Components p, int leg, Mass mass, const Lanes& s, const Lanes& tolerance) {
  const Lanes energy = p(leg, 0), signed_square = energy * magnitude(energy);
  const Lanes excess =
      signed_square - p(leg, 1) * p(leg, 1) - p(leg, 2) * p(leg, 2) - p(leg, 3) * p(leg, 3) - mass * mass;
  const Lanes share = (mass == Mass(0) ? Mass(0.25) : Mass(0.01)) * s;
  const Lanes light = share < Lanes(light_mass_squared) ? share : Lanes(light_mass_squared);
  return magnitude(excess) - larger<Lanes>(tolerance * signed_square, light);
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
  const auto allowed = coarse_tolerance * total_incoming(incoming, p, 0);
  auto fault = -allowed * allowed;
  FJ_UNROLL
  for (int mu = 0; mu < 4; ++mu) {
    const auto missing = imbalance(legs, incoming, p, mu);
    fault += missing * missing;
  }
  return fault;
}

template <class Lanes, class Components, class Rules>
FJ_INLINE Lanes worst_shell_fault(const Rules& job, int legs, Components p, const Lanes& s,
                                  const Lanes& tolerance, Lanes worst) {
  FJ_UNROLL
  for (int leg = 0; leg < legs; ++leg)
    worst = larger(worst, shell_fault(p, leg, job.masses[leg], s, tolerance));
  return worst;
}

/// The status that an event has before it is evaluated, as a number. `coupling` is 4 pi alpha_s.
/// `Rules` is a Job, or has those of its members that are read here.
template <class Lanes, class Components, class Rules>
FJ_INLINE Lanes inspect(const Rules& job, int legs, int incoming, Components p, const Lanes& coupling) {
  const Lanes balance = balance_fault(legs, incoming, p);
  Lanes worst = balance;
  if (!job.allows_off_shell) {
    const Lanes s = incoming_mass_squared(incoming, p);
    worst = worst_shell_fault(job, legs, p, s, Lanes(fine_tolerance), balance);
    // Good events in full precision never pay for a look at their digits.
    if (is_any_positive(worst))
      worst = worst_shell_fault(job, legs, p, s, shell_tolerance(legs, incoming, p, s), balance);
  }
  const Lanes bad_input(as_number(EventStatus::bad_input));
  Lanes status =
      if_positive(worst, Lanes(as_number(EventStatus::bad_momenta)), Lanes(as_number(EventStatus::ok)));
  status = (balance + coupling) * 0.0 == Lanes(0) ? status : bad_input;
  status = coupling < Lanes(0) ? bad_input : status;
  return job.allows_large_alpha_s ? status
                                  : if_positive(coupling - four_pi * largest_alpha_s, bad_input, status);
}

/// The same for an event with `count` parameters of its own, and the ParameterCode::conditions that follow.
template <class Lanes, class Components>
FJ_INLINE Lanes inspect_with_parameters(const Job& job, int legs, int incoming, Components p,
                                        const Lanes& coupling, const Lanes* conditions,
                                        const Lanes* parameters, int count) {
  const struct {
    const Lanes* masses;
    bool allows_off_shell, allows_large_alpha_s;
  } rules{conditions, job.allows_off_shell, job.allows_large_alpha_s};
  Lanes fault = conditions[legs];
  FJ_UNROLL
  for (int k = 0; k < count; ++k) fault += parameters[k] * 0.0;
  return fault == Lanes(0) ? inspect(rules, legs, incoming, p, coupling)
                           : Lanes(as_number(EventStatus::bad_input));
}

template <class Lanes>
FJ_INLINE Lanes nan_unless_ok(const Lanes& status, const Lanes& number) {
  return if_positive(status, Lanes(FJ_NAN), number);
}

}  // namespace feynjit::runtime
