#pragma once

#include "kernels/runtime/portability.h"

namespace feynjit::runtime {

constexpr int warp_threads = 32;

/// `members` threads of one warp, `spacing` apart, which call each function together. Other teams of the warp
/// may go their own ways. A team of one runs on any device.
template <int members, int spacing = 1>
struct Team {
  static constexpr int size = members;
  int rank = members == 1 ? 0 : static_cast<int>(FJ_THREAD % warp_threads) / spacing;

  /// Every member gets the same bits.
  template <class Number>
  [[nodiscard]] FJ_INLINE Number total(Number own) const {
    if constexpr (size > 1) {
      FJ_UNROLL
      for (int step = size / 2; step > 0; step /= 2) own += of_member(own, rank ^ step);
    }
    return own;
  }

  /// Of this member and those before it.
  [[nodiscard]] FJ_INLINE double running_total(double own) const {
    FJ_UNROLL
    for (int step = 1; step < size; step *= 2) {
      const double earlier = of_member(own, rank < step ? rank : rank - step);
      if (rank >= step) own += earlier;
    }
    return own;
  }

  template <class Number>
  [[nodiscard]] FJ_INLINE Number of_member(Number own, [[maybe_unused]] int member) const {
    if constexpr (size == 1) {
      return own;
    } else if constexpr (sizeof(Number) > sizeof(double)) {
      return {of_member(own.high, member), of_member(own.low, member)};
    } else {
      [[maybe_unused]] const int first = static_cast<int>(FJ_THREAD % spacing);
      return FJ_SHUFFLE(~0U / ((1U << spacing) - 1) << first, own, member * spacing + first);
    }
  }
};

}  // namespace feynjit::runtime
