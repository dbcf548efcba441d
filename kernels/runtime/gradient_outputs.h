// From the slopes of a program's inputs to the gradient in an event's momenta. The host includes this too.
#pragma once

#include "kernels/runtime/rest_frame.h"

namespace feynjit::runtime {

/// A number with its derivative in one direction.
template <class Lanes>
struct Dual {
  Lanes value, slope;

  FJ_INLINE Dual(Lanes own, Lanes derivative) : value(own), slope(derivative) {}
  FJ_INLINE explicit Dual(double constant) : value(constant), slope(0) {}

  FJ_INLINE Dual operator+(const Dual& b) const { return {value + b.value, slope + b.slope}; }
  FJ_INLINE Dual operator-(const Dual& b) const { return {value - b.value, slope - b.slope}; }
  FJ_INLINE Dual operator*(const Dual& b) const {
    return {value * b.value, slope * b.value + value * b.slope};
  }
  FJ_INLINE Dual operator/(const Dual& b) const {
    const Lanes quotient = value / b.value;
    return {quotient, (slope - quotient * b.slope) / b.value};
  }
  friend FJ_INLINE Dual operator*(double a, const Dual& b) { return {a * b.value, a * b.slope}; }
  friend FJ_INLINE Dual square_root(const Dual& a) {
    const Lanes root = FJ_SQRT(a.value);
    return {root, a.slope / (root + root)};
  }
  friend FJ_INLINE Dual if_positive(const Dual& condition, const Dual& then, const Dual& otherwise) {
    return {feynjit::if_positive(condition.value, then.value, otherwise.value),
            feynjit::if_positive(condition.value, then.slope, otherwise.slope)};
  }
};

/// The derivative by component `mu` of a leg as it was given, from the `slopes` by the boosted ones.
template <class Lanes>
FJ_INLINE Lanes slope_before_boost(const Job& job, int legs, int incoming, const Lanes* given,
                                   const Lanes* slopes, int leg, int mu) {
  const auto moved = [&](int other, int nu) {
    return Dual<Lanes>(given[4 * other + nu], Lanes(other == leg && nu == mu ? 1.0 : 0.0));
  };
  // An outgoing leg has no say in the boost.
  const int end = leg < incoming ? 4 * legs : 4 * leg + 4;
  Lanes sum(0);
  FJ_NO_UNROLL
  for (int k = leg < incoming ? 0 : 4 * leg; k < end; ++k)
    sum += slopes[k] * in_rest_frame(job, legs, incoming, moved, k / 4, k % 4).slope;
  return sum;
}

/// Both arrays have four components for each of the program's legs. `write(rows, entry, numbers)` stores.
template <class Lanes, class Write>
FJ_INLINE void write_momentum_slopes(const Job& job, int legs, int incoming, bool boosts, const Lanes* given,
                                     const Lanes* slopes, Write write) {
  if (job.out.d_momenta.data == nullptr && job.out.d_four_momenta.data == nullptr) return;
  FJ_NO_UNROLL
  for (int leg = 0; leg < legs; ++leg) {
    Lanes by_energy(0);
    FJ_NO_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      const int k = 4 * leg + mu, position = job.positions[leg];
      const Lanes slope =
          boosts ? slope_before_boost(job, legs, incoming, given, slopes, leg, mu) : slopes[k];
      write(job.out.d_four_momenta, 4 * position + mu, slope);
      if (mu == 0) {
        by_energy = slope / given[k];
      } else {
        write(job.out.d_momenta, 3 * position + mu - 1, slope + by_energy * given[k]);
      }
    }
  }
}

}  // namespace feynjit::runtime
