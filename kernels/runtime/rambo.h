// Massive RAMBO (Kleiss, Stirling and Ellis, 1986) for one event, on the host and on a device.
// Device compilers have no system headers, so a host includes <cmath> first.
#pragma once

#include "kernels/runtime/portability.h"

namespace feynjit::runtime {

constexpr int rambo_max_legs = 16;

struct RamboJob {
  double* momenta;  ///< `count` rows of 4 * legs numbers
  double* alpha_s;  ///< `count` numbers, or null
  unsigned long long first, count, seed;
  double energy;  ///< above threshold. A decay takes its parent's mass instead, and 2 -> 1 the resonance's
  int incoming, legs;
  double masses[rambo_max_legs];  ///< their signs are ignored
};

/// SplitMix64, started from a hash of the seed and the event's number: no event depends on another.
struct RamboStream {
  unsigned long long state;

  static FJ_INLINE unsigned long long mix(unsigned long long bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31U);
  }

  static FJ_INLINE RamboStream of_event(unsigned long long seed, unsigned long long event) {
    return {mix(mix(seed + 0x632be59bd9b4e019ULL) + event)};
  }

  /// Never 0 or 1, so it has a logarithm.
  FJ_INLINE double uniform() {
    state += 0x9e3779b97f4a7c15ULL;
    return (static_cast<double>(mix(state) >> 12U) + 0.5) / 4503599627370496.0;
  }
};

FJ_INLINE double rambo_length_squared(const double* p) { return p[1] * p[1] + p[2] * p[2] + p[3] * p[3]; }

FJ_INLINE void rambo_sum(const double* begin, const double* end, double* total) {
  for (int mu = 0; mu < 4; ++mu) total[mu] = 0;
  for (const double* p = begin; p != end; p += 4) {
    for (int mu = 0; mu < 4; ++mu) total[mu] += p[mu];
  }
}

/// Independent massless momenta: isotropic, with energies distributed as E exp(-E).
FJ_INLINE void rambo_draw(RamboStream& stream, double* begin, const double* end) {
  for (double* p = begin; p != end; p += 4) {
    const double cos_theta = 2 * stream.uniform() - 1;
    const double sin_theta = sqrt((1 - cos_theta) * (1 + cos_theta));
    const double phi = 6.283185307179586 * stream.uniform();
    const double first_factor = stream.uniform();
    p[0] = -log(first_factor * stream.uniform());
    p[1] = p[0] * sin_theta * cos(phi);
    p[2] = p[0] * sin_theta * sin(phi);
    p[3] = p[0] * cos_theta;
  }
}

/// Boosts the three-momenta to the rest frame of their sum. The energies are left stale.
FJ_INLINE void rambo_boost_to_rest(double* begin, const double* end, int count) {
  double total[4];
  rambo_sum(begin, end, total);
  const double mass = sqrt(total[0] * total[0] - rambo_length_squared(total));
  for (double* p = begin; p != end; p += 4) {
    const double along = p[1] * total[1] + p[2] * total[2] + p[3] * total[3];
    const double shift = (along / (total[0] + mass) - p[0]) / mass;
    for (int axis = 1; axis < 4; ++axis) p[axis] += shift * total[axis];
  }
  // A large boost magnifies rounding; sharing out what is left restores conservation.
  rambo_sum(begin, end, total);
  for (double* p = begin; p != end; p += 4) {
    for (int axis = 1; axis < 4; ++axis) p[axis] -= total[axis] / count;
  }
}

/// Scales all three-momenta by one factor, so that on their mass shells they carry `energy`.
FJ_INLINE void rambo_fit_energy(double* begin, const double* end, const double* masses, double energy) {
  double massless_energy = 0;
  for (const double* p = begin; p != end; p += 4) massless_energy += sqrt(rambo_length_squared(p));
  // The energy is convex in the factor, so Newton's steps fall towards it from the massless solution.
  double factor = energy / massless_energy;
  for (int step = 0; step < 100; ++step) {
    double excess = -energy;
    double slope = 0;
    const double* mass = masses;
    for (double* p = begin; p != end; p += 4, ++mass) {
      const double length_squared = rambo_length_squared(p);
      p[0] = sqrt(*mass * *mass + factor * factor * length_squared);
      excess += p[0];
      slope += factor * length_squared / p[0];
    }
    const double next = factor - excess / slope;
    if (excess <= 4e-16 * energy || next >= factor || next <= 0) break;
    factor = next;
  }
  for (double* p = begin; p != end; p += 4) {
    for (int axis = 1; axis < 4; ++axis) p[axis] *= factor;
  }
}

FJ_INLINE void rambo_put_on_axis(double* p, double mass, double pz) {
  p[0] = sqrt(mass * mass + pz * pz);
  p[1] = 0;
  p[2] = 0;
  p[3] = pz;
}

/// The first beam runs along +z.
FJ_INLINE void rambo_beams(double* row, const double* masses, double energy) {
  const double sum = masses[0] + masses[1];
  const double difference = masses[0] - masses[1];
  const double kallen = (energy - sum) * (energy + sum) * (energy - difference) * (energy + difference);
  const double pz = kallen > 0 ? sqrt(kallen) / (2 * energy) : 0;
  rambo_put_on_axis(row, masses[0], pz);
  rambo_put_on_axis(row + 4, masses[1], -pz);
}

/// Fills row `index` with event `first + index`, in the centre-of-mass frame. Rows from `count` on are left
/// alone. Massless events are flat in phase space; massive ones cover it, and their weight is not kept.
FJ_INLINE void rambo_event(const RamboJob& job, unsigned long long index) {
  if (index >= job.count) return;
  RamboStream stream = RamboStream::of_event(job.seed, job.first + index);
  const double alpha_s = 0.09 + 0.04 * stream.uniform();
  if (job.alpha_s != nullptr) job.alpha_s[index] = alpha_s;

  const int outgoing = job.legs - job.incoming;
  double* row = job.momenta + 4ULL * static_cast<unsigned>(job.legs) * index;
  double* begin = row + 4LL * job.incoming;
  const double* end = row + 4LL * job.legs;
  const double* masses = job.masses + job.incoming;

  double energy = job.energy;
  if (outgoing == 1) {
    rambo_put_on_axis(begin, masses[0], 0);
    energy = begin[0];
  }
  if (job.incoming == 1) {
    rambo_put_on_axis(row, job.masses[0], 0);
    energy = row[0];
  } else {
    rambo_beams(row, job.masses, energy);
  }
  if (outgoing == 1) return;

  rambo_draw(stream, begin, end);
  rambo_boost_to_rest(begin, end, outgoing);
  rambo_fit_energy(begin, end, masses, energy);
}

}  // namespace feynjit::runtime
