// From rows of events to a CPU's vectors.
#pragma once

#include "kernels/runtime/job.h"

namespace feynjit::runtime {

/// Each lane has two neighbouring numbers, `stride` after those of the lane before.
template <int lanes, class Vector>
FJ_INLINE void transpose_pairs(const double* pairs, Count stride, Vector& first, Vector& second);

#if defined(__clang__) && !FJ_ON_GPU
template <int count>
using DoubleVector = double __attribute__((ext_vector_type(count)));

template <class Index, Index... values>
struct Indices {};

template <class Half, int... k>
FJ_INLINE DoubleVector<sizeof...(k)> end_to_end(Half low, Half high, Indices<int, k...> /*all*/) {
  return __builtin_shufflevector(low, high, k...);
}

template <int count>
FJ_INLINE DoubleVector<count> pairs_in_a_vector(const double* pairs, Count stride) {
  if constexpr (count == 2) {
    DoubleVector<2> pair;
    __builtin_memcpy(&pair, pairs, sizeof pair);
    return pair;
  } else {
    return end_to_end(pairs_in_a_vector<count / 2>(pairs, stride),
                      pairs_in_a_vector<count / 2>(pairs + count / 4 * stride, stride),
                      __make_integer_seq<Indices, int, count>());
  }
}

template <int which, class Vector, int... k>
FJ_INLINE Vector interleaved(Vector even, Vector odd, Indices<int, k...> /*all*/) {
  return __builtin_shufflevector(even, odd, (k / 2 * 2 + which + k % 2 * int{sizeof...(k)})...);
}

template <int lanes, class Vector>
FJ_INLINE void transpose_pairs(const double* pairs, Count stride, Vector& first, Vector& second) {
  const Vector even = pairs_in_a_vector<lanes>(pairs, 2 * stride),
               odd = pairs_in_a_vector<lanes>(pairs + stride, 2 * stride);
  first = interleaved<0>(even, odd, __make_integer_seq<Indices, int, lanes>());
  second = interleaved<1>(even, odd, __make_integer_seq<Indices, int, lanes>());
}
#endif

}  // namespace feynjit::runtime
