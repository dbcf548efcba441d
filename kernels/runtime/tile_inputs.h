// Copies the inputs of a tiled kernel's page to shared memory, while the threads go on with their work.
#pragma once

#include "kernels/runtime/gpu_pages.h"

namespace feynjit::runtime {

template <class K>
struct PageInputs {
  const Job& job;
  Count first;  ///< event
  double* inputs;

  FJ_INLINE void begin_copy() const {
    if (first >= job.count) return;
    // Four neighbours take one momentum, so that a warp touches few lines, in rows as in columns.
    FJ_NO_UNROLL
    for (unsigned k = rank(); k < momenta; k += K::threads) {
      const unsigned leg = k / (4 * K::cell), mu = k % 4, lane = k / 4 % K::cell;
      double* const target = inputs + (4 * leg + mu) * K::cell + lane;
      if constexpr (K::boosts) {
        *target = load_input<K>(job, event(lane), 4 * leg + mu);
      } else {
        begin_copy_to_shared(target, job.momenta + (4 * job.positions[leg] + mu) * job.component_stride +
                                         event(lane) * job.event_stride);
      }
    }
    if (rank() >= K::cell) return;
    if (job.in.alpha_s != nullptr) {
      begin_copy_to_shared(inputs + momenta + rank(), job.in.alpha_s + event(rank()));
    } else {
      inputs[momenta + rank()] = load_input<K>(job, event(rank()), 4 * K::legs);
    }
  }

  FJ_INLINE void end_copy() const {
    end_copies_to_shared();
    if (first < job.count && rank() < K::cell && job.in.alpha_s != nullptr)
      inputs[momenta + rank()] *= four_pi;
  }

 private:
  static constexpr unsigned momenta = 4 * K::legs * K::cell;  // their numbers

  /// The last warps have the least to do.
  static FJ_INLINE unsigned rank() { return K::threads - 1 - FJ_THREAD; }
  /// Those beyond the batch repeat its last.
  [[nodiscard]] FJ_INLINE Count event(unsigned lane) const {
    return first + lane < job.count ? first + lane : job.count - 1;
  }
};

}  // namespace feynjit::runtime
