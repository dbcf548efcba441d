// Turns the amplitudes of real polarisations into those of helicities, on any device.
#pragma once

#include "kernels/runtime/job.h"

namespace feynjit::runtime {

/// The `size` rotations of a pass. Each is a sum and a difference. Its twist decides where they go, and one
/// factor for each corner holds the signs and roots of all.
template <class K, int size>
class Rotator {
 public:
  using Real = typename K::Real;

  FJ_INLINE explicit Rotator(const RotationPass& pass) {
    FJ_UNROLL
    for (int k = 0; k < size; ++k) {
      constexpr Scalar root_half = 0.70710678118654752440;
      const auto [distance, twist, first_sign, second_sign] = pass.rotations[k];
      FJ_UNROLL
      for (int a = 0; a < 1 << k; ++a) {
        const int b = a + (1 << k);
        sources_[b] = sources_[a] + distance;
        targets_[b] = targets_[a] + (twist > 0 ? distance : 0);
        targets_[a] += twist > 0 ? 0 : distance;
        factors_[b] = factors_[a] * root_half * (twist > 0 ? second_sign : first_sign);
        factors_[a] *= root_half * (twist > 0 ? first_sign : second_sign);
      }
    }
  }

  /// From the corner that is the first of each pair.
  FJ_INLINE void apply(Real* real_parts, Real* imaginary_parts) const {
    Real re[corners], im[corners];
    FJ_UNROLL
    for (int a = 0; a < corners; ++a) {
      re[a] = real_parts[Count{sources_[a]} * K::cell];
      im[a] = imaginary_parts[Count{sources_[a]} * K::cell];
    }
    FJ_UNROLL
    for (int k = 0; k < size; ++k) {
      FJ_UNROLL
      for (int a = 0; a < corners; ++a) {
        if (const int b = a | 1 << k; b != a) rotate_pair(re[a], im[a], re[b], im[b]);
      }
    }
    FJ_UNROLL
    for (int a = 0; a < corners; ++a) {
      real_parts[Count{targets_[a]} * K::cell] = factors_[a] * re[a];
      imaginary_parts[Count{targets_[a]} * K::cell] = factors_[a] * im[a];
    }
  }

 private:
  using Scalar = typename K::Scalar;
  static constexpr int corners = 1 << size;

  /// Makes a + i b and a - i b.
  static FJ_INLINE void rotate_pair(Real& a_re, Real& a_im, Real& b_re, Real& b_im) {
    const Real re = a_re, im = a_im, other_re = b_re, other_im = b_im;
    a_re = re - other_im;
    a_im = im + other_re;
    b_re = re + other_im;
    b_im = im - other_re;
  }

  unsigned sources_[corners] = {}, targets_[corners] = {};
  Scalar factors_[corners] = {1};
};

/// One entry of the output `amplitudes`, from the kernel's own and the event's normalisation.
FJ_INLINE void put_amplitude(const Job& job, Count event, unsigned helicity, unsigned flow, double factor,
                             double re, double im) {
  const double root = FJ_SCALAR_SQRT(factor), x = root * re, y = root * im;
  const Count entry = 2 * (Count{helicity} * job.flows + flow);
  put(job.out.amplitudes, event, entry, job.amplitude_factor[0] * x - job.amplitude_factor[1] * y);
  put(job.out.amplitudes, event, entry + 1, job.amplitude_factor[0] * y + job.amplitude_factor[1] * x);
}

}  // namespace feynjit::runtime
