// Elementary functions, for kernels and for the host. `Real` is a number, a vector of numbers or a Twofold.
// No library has them for all of these, so they are series without branches. Each is off by a few roundings
// of its result and of its argument.
#pragma once

#include "ir/program/twofold.h"

namespace feynjit {
namespace elementary {

/// A series for twice the digits needs twice the terms at most.
template <class Real>
struct Length {
  static constexpr int factor = 1;
};
template <class Lanes>
struct Length<Twofold<Lanes>> {
  static constexpr int factor = 2;
};

template <class Real>
FJ_INLINE Real log_of_two() {
  return Real(0.6931471805599453) + Real(2.3190468138462996e-17);
}
template <class Real>
FJ_INLINE Real half_turn() {
  return Real(3.141592653589793) + Real(1.2246467991473532e-16);
}
template <class Real>
FJ_INLINE Real inverse_of(int whole) {
  return Real(1.0) / Real(static_cast<double>(whole));
}

/// Of a whole number: 0 or 1.
template <class Lanes>
FJ_INLINE Lanes oddness(const Lanes& whole) {
  return whole - Lanes(2.0) * FJ_RINT(Lanes(0.5) * whole - Lanes(0.25));
}

/// For a whole exponent below 2048 in size.
template <class Lanes>
FJ_INLINE Lanes power_of_two(const Lanes& exponent) {
  Lanes rest = if_positive(exponent, exponent, -exponent);
  Lanes square = if_positive(exponent, Lanes(2.0), Lanes(0.5)), product = Lanes(1.0);
  FJ_UNROLL
  for (int bit = 0; bit < 11; ++bit) {
    const Lanes odd = oddness(rest);
    product = if_positive(odd, product * square, product);
    rest = Lanes(0.5) * (rest - odd);
    square = square * square;
  }
  return product;
}

/// The whole number that is nearest to the binary logarithm.
template <class Lanes>
FJ_INLINE Lanes binary_exponent(const Lanes& number) {
  const Lanes excess = number - Lanes(1.0);
  Lanes rest = Lanes(1.414) * if_positive(excess, number, Lanes(1.0) / number), exponent = Lanes(0.0);
  constexpr double steps[] = {0x1p-512, 0x1p-256, 0x1p-128, 0x1p-64, 0x1p-32,
                              0x1p-16,  0x1p-8,   0x1p-4,   0x1p-2,  0x1p-1};
  FJ_UNROLL
  for (int k = 0; k < 10; ++k) {
    const Lanes less = rest * Lanes(steps[k]), room = less - Lanes(1.0);
    rest = if_positive(room, less, rest);
    exponent = if_positive(room, exponent + Lanes(static_cast<double>(512 >> k)), exponent);
  }
  return if_positive(excess, exponent, -exponent);
}

/// x (1 + square / 3 + square^2 / 5 + ...), for a square up to 1/25 in size.
template <class Real>
FJ_INLINE Real inverse_tangent_series(const Real& x, const Real& square) {
  Real sum = Real(0.0);
  FJ_UNROLL
  for (int k = 12 * Length<Real>::factor; k > 0; --k) sum = sum * square + inverse_of<Real>(2 * k - 1);
  return x * sum;
}

/// The sine of x plus `shift` half turns.
template <class Real>
FJ_INLINE Real shifted_sine(const Real& x, double shift) {
  using Lanes = decltype(leading(x));
  const Lanes turns = FJ_RINT(leading(x) / half_turn<Lanes>() + Lanes(shift));
  const Real rest = x - Real(turns - Lanes(shift)) * half_turn<Real>(), square = rest * rest;
  Real sum = Real(1.0);
  FJ_UNROLL
  for (int k = 4 + 7 * Length<Real>::factor; k > 0; --k)
    sum = Real(1.0) - square * inverse_of<Real>(2 * k * (2 * k + 1)) * sum;
  return if_positive(Real(oddness(turns)), -rest, rest) * sum;
}

}  // namespace elementary

template <class Real>
FJ_INLINE Real exponential(const Real& number) {
  using Lanes = decltype(leading(number));
  // Beyond it the result is zero or infinite.
  const Real limit = Real(760.0);
  const Real x = if_positive(number - limit, limit, if_positive(-number - limit, -limit, number));
  const Lanes exponent = FJ_RINT(leading(x) / elementary::log_of_two<Lanes>());
  const Real rest = x - Real(exponent) * elementary::log_of_two<Real>();
  Real sum = Real(1.0);
  FJ_UNROLL
  for (int k = 3 + 10 * elementary::Length<Real>::factor; k > 0; --k)
    sum = Real(1.0) + rest * elementary::inverse_of<Real>(k) * sum;
  return sum * Real(elementary::power_of_two(exponent));
}

/// It is not finite unless the number is positive.
template <class Real>
FJ_INLINE Real logarithm(const Real& number) {
  const auto exponent = elementary::binary_exponent(leading(number));
  const Real near_one = number * Real(elementary::power_of_two(-exponent));
  const Real x = (near_one - Real(1.0)) / (near_one + Real(1.0));
  const Real result = Real(exponent) * elementary::log_of_two<Real>() +
                      Real(2.0) * elementary::inverse_tangent_series(x, x * x);
  return result / if_positive(number, Real(1.0), Real(0.0));
}

template <class Real>
FJ_INLINE Real sine(const Real& x) {
  return elementary::shifted_sine(x, 0);
}
template <class Real>
FJ_INLINE Real cosine(const Real& x) {
  return elementary::shifted_sine(x, 0.5);
}

/// The phase of x + i y: above -pi, up to pi, and zero at the origin.
template <class Real>
FJ_INLINE Real angle(const Real& y, const Real& x) {
  const Real height = if_positive(y, y, -y), width = if_positive(x, x, -x), steepness = height - width;
  const Real longer = if_positive(steepness, height, width), one = Real(1.0);
  Real tangent = if_positive(steepness, width, height) / if_positive(longer, longer, one);
  for (int halving = 0; halving < 2; ++halving)
    tangent = tangent / (one + square_root(one + tangent * tangent));
  const Real flat = Real(4.0) * elementary::inverse_tangent_series(tangent, -(tangent * tangent));
  const Real acute = if_positive(steepness, Real(0.5) * elementary::half_turn<Real>() - flat, flat);
  const Real upper = if_positive(-x, elementary::half_turn<Real>() - acute, acute);
  return if_positive(-y, -upper, upper);
}

}  // namespace feynjit
