// A page's memory once its amplitudes are complete, and how the workers of an event share what remains to do.
#pragma once

#include "kernels/runtime/events.h"

namespace feynjit::runtime {

/// On a GPU, K::workers threads share one event of a page, and this is `worker` of them.
template <class K>
struct PageCells {
  using Real = typename K::Real;
  using Doubles = typename K::Doubles;
  const Job& job;
  Real *stored, *amplitudes;  ///< as that event sees them
  Count first;                ///< the event in the first lane
  unsigned worker;

  [[nodiscard]] FJ_INLINE Real& cell(Count k) const { return stored[k * K::cell]; }
  [[nodiscard]] FJ_INLINE Doubles in_doubles(Count k) const { return converted<Doubles>(leading(cell(k))); }
  [[nodiscard]] FJ_INLINE Real& amplitude(unsigned row, unsigned column) const {
    return amplitudes[(Count{row} * job.row_stride + column) * K::cell];
  }
  [[nodiscard]] FJ_INLINE int lanes() const {
    if (first >= job.count) return 0;
    return job.count - first < K::lanes ? static_cast<int>(job.count - first) : K::lanes;
  }

  FJ_INLINE void write(const Rows<double>& rows, Count entry, const Doubles& numbers) const {
    for (int lane = 0; lane < lanes(); ++lane) put(rows, first + lane, entry, lane_of<K>(numbers, lane));
  }

  /// Deals out the pairs (i, j), and waits for all workers.
  template <class Visit>
  FJ_INLINE void for_each(unsigned outer, unsigned inner, Visit visit) const {
    if constexpr (!FJ_ON_GPU) {
      for (unsigned i = 0; i < outer; ++i) {
        for (unsigned j = 0; j < inner; ++j) visit(i, j);
      }
    } else {
      for (unsigned item = worker; item < outer * inner; item += K::workers)
        visit(item / inner, item % inner);
    }
    FJ_BARRIER();
  }
};

}  // namespace feynjit::runtime
