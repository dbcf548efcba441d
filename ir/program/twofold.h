// Double-double arithmetic, for kernels and for the host. `Lanes` is a double or a vector of doubles.
#pragma once

#include "ir/program/portable.h"

namespace feynjit {

/// The number high + low. Each operation is off by about 1e-32 of its operands' size.
template <class Lanes>
struct Twofold {
  Lanes high, low;

  Twofold() = default;
  FJ_INLINE Twofold(Lanes leading, Lanes rest) : high(leading), low(rest) {}
  template <class Plain>
  FJ_INLINE Twofold(Plain plain)
      : high(Lanes(plain)), low(Lanes(0)) {}  // NOLINT(google-explicit-constructor)
  template <class Other>
  FJ_INLINE explicit Twofold(const Twofold<Other>& other) : high(Lanes(other.high)), low(Lanes(other.low)) {}

  FJ_INLINE Twofold operator-() const { return {-high, -low}; }
  FJ_INLINE Twofold& operator+=(const Twofold& other) { return *this = *this + other; }

  friend FJ_INLINE Twofold operator+(const Twofold& a, const Twofold& b) {
    const Lanes sum = a.high + b.high, of_b = sum - a.high;
    return normalised(sum, ((a.high - (sum - of_b)) + (b.high - of_b)) + (a.low + b.low));
  }
  friend FJ_INLINE Twofold operator-(const Twofold& a, const Twofold& b) { return a + -b; }
  friend FJ_INLINE Twofold operator*(const Twofold& a, const Twofold& b) {
    // A compiler could fuse a plain product with a later sum, which would count its rounding error twice.
    const Lanes product = FJ_FMA(a.high, b.high, Lanes(0)), error = FJ_FMA(a.high, b.high, -product);
    return normalised(product, FJ_FMA(a.high, b.low, FJ_FMA(a.low, b.high, error)));
  }
  friend FJ_INLINE Twofold operator/(const Twofold& a, const Twofold& b) {
    const Lanes quotient = a.high / b.high;
    return normalised(quotient, (a - b * Twofold(quotient)).high / b.high);
  }

  static FJ_INLINE Twofold normalised(Lanes large, Lanes small) {
    const Lanes sum = large + small;
    return {sum, small - (sum - large)};
  }
};

// What kernels need beside the operators, for plain numbers and for these.

template <class Lanes>
FJ_INLINE Lanes leading(const Lanes& number) {
  return number;
}
template <class Lanes>
FJ_INLINE Lanes leading(const Twofold<Lanes>& number) {
  return number.high;
}

template <class Lanes>
FJ_INLINE Lanes if_positive(const Lanes& condition, const Lanes& then, const Lanes& otherwise) {
  return condition > Lanes(0) ? then : otherwise;
}
template <class Lanes>
FJ_INLINE Twofold<Lanes> if_positive(const Twofold<Lanes>& condition, const Twofold<Lanes>& then,
                                     const Twofold<Lanes>& otherwise) {
  return {if_positive(condition.high, then.high, otherwise.high),
          if_positive(condition.high, then.low, otherwise.low)};
}

template <class Lanes>
FJ_INLINE Lanes square_root(const Lanes& number) {
  return FJ_SQRT(number);
}
template <class Lanes>
FJ_INLINE Twofold<Lanes> square_root(const Twofold<Lanes>& number) {
  const Lanes root = FJ_SQRT(number.high), rest = FJ_FMA(-root, root, number.high) + number.low;
  return Twofold<Lanes>::normalised(root, rest / if_positive(root, root + root, Lanes(1)));
}

}  // namespace feynjit
