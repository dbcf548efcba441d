// Fourier transforms on the permutations of three and of four things, in place and with whole numbers.
// Their rows are orthogonal, and each lies in one copy of one irreducible representation. Kernels include
// this.
#pragma once

#include "ir/program/portable.h"

namespace feynjit {

constexpr int orders_of_three = 6, orders_of_four = 24;

template <class Number>
FJ_INLINE void butterfly(Number& a, Number& b) {
  const Number first = a;
  a = first + b;
  b = first - b;
}

/// Entry 3 a + z belongs to the permutation (01)^a (012)^z.
template <class Number>
FJ_INLINE void transform_three(Number* values) {
  FJ_UNROLL
  for (int z = 0; z < 3; ++z) butterfly(values[z], values[3 + z]);
  FJ_UNROLL
  for (int first = 0; first < orders_of_three; first += 3) {
    Number* own = values + first;
    butterfly(own[1], own[2]);
    const Number twice = own[0] + own[0];
    own[0] = own[0] + own[1];
    own[1] = twice - own[1];
  }
}

/// Entry 12 c + 6 b + k belongs to ((01)(23))^c ((03)(12))^b times the k-th permutation of three.
template <class Number>
FJ_INLINE void transform_four(Number* values) {
  FJ_UNROLL
  for (int k = 0; k < orders_of_three; ++k) {
    butterfly(values[k], values[k + 6]);
    butterfly(values[k + 12], values[k + 18]);
    butterfly(values[k], values[k + 12]);
    butterfly(values[k + 6], values[k + 18]);
  }
  transform_three(values);
  // Each other character of the double swaps is kept by one swap, which splits its six entries.
  FJ_UNROLL
  for (int swap = 0; swap < 3; ++swap) {
    Number* own = values + orders_of_three + swap * orders_of_three;
    FJ_UNROLL
    for (int z = 0; z < 3; ++z) butterfly(own[z], own[3 + (z + swap) % 3]);
  }
}

/// For any other count it does nothing.
template <class Number>
FJ_INLINE void transform_orders(Number* values, int count) {
  if (count == orders_of_three) transform_three(values);
  if (count == orders_of_four) transform_four(values);
}

}  // namespace feynjit
