// The axes of helicity states, as ir/program/states.cpp has them, and the turn from those states to the k, n,
// r basis of a pair. `T` is a double, or a vector with one for each event.
#pragma once

#include "ir/program/correlation_records.h"
#include "ir/program/twofold.h"

namespace feynjit::runtime {

template <class T>
struct Phasor {
  T re, im;

  [[nodiscard]] FJ_INLINE Phasor conjugate() const { return {re, -im}; }
  [[nodiscard]] FJ_INLINE T norm() const { return re * re + im * im; }
  FJ_INLINE Phasor operator-() const { return {-re, -im}; }
  FJ_INLINE Phasor operator+(const Phasor& b) const { return {re + b.re, im + b.im}; }
  FJ_INLINE Phasor operator*(const Phasor& b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
  [[nodiscard]] FJ_INLINE Phasor times(const T& b) const { return {re * b, im * b}; }
  /// 1 in place of zero.
  [[nodiscard]] FJ_INLINE Phasor phase() const {
    const T size = square_root(if_positive(norm(), norm(), T(1)));
    return {if_positive(norm(), re / size, T(1)), im / size};
  }
};

template <class T>
struct PauliSpinor {
  Phasor<T> up, down;

  [[nodiscard]] FJ_INLINE PauliSpinor reversed() const { return {-down.conjugate(), up.conjugate()}; }
  [[nodiscard]] FJ_INLINE Phasor<T> dot(const PauliSpinor& b) const {
    return up.conjugate() * b.up + down.conjugate() * b.down;
  }
  [[nodiscard]] FJ_INLINE PauliSpinor normalised() const {
    const T scale = T(1) / square_root(up.norm() + down.norm());
    return {up.times(scale), down.times(scale)};
  }
};

template <class T>
struct ThreeVector {
  T x, y, z;

  [[nodiscard]] FJ_INLINE T dot(const ThreeVector& b) const { return x * b.x + y * b.y + z * b.z; }
  [[nodiscard]] FJ_INLINE ThreeVector cross(const ThreeVector& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  [[nodiscard]] FJ_INLINE ThreeVector plus(const T& factor, const ThreeVector& b) const {
    return {x + factor * b.x, y + factor * b.y, z + factor * b.z};
  }
  /// At rest it is z.
  [[nodiscard]] FJ_INLINE ThreeVector direction() const {
    const T square = dot(*this), scale = T(1) / square_root(if_positive(square, square, T(1)));
    return {x * scale, y * scale, if_positive(square, z * scale, T(1))};
  }
  /// Along z it is zero.
  [[nodiscard]] FJ_INLINE Phasor<T> azimuth() const { return Phasor<T>{x, y}.phase(); }

  /// The spin along a direction.
  [[nodiscard]] FJ_INLINE PauliSpinor<T> spinor() const {
    // Near -z, 1 + z would cancel.
    const T across = square_root(x * x + y * y);
    return PauliSpinor<T>{{if_positive(z, T(1) + z, across), T(0)},
                          azimuth().times(if_positive(z, across, T(1) - z))}
        .normalised();
  }
  /// (`time` + sigma.v) s
  [[nodiscard]] FJ_INLINE PauliSpinor<T> apply(const T& time, const PauliSpinor<T>& s) const {
    return {s.up.times(time + z) + Phasor<T>{x, -y} * s.down,
            Phasor<T>{x, y} * s.up + s.down.times(time - z)};
  }
};

/// What a leg's helicity states become: `entry[s][h]`, with both ascending.
template <class T>
struct SpinTurn {
  Phasor<T> entry[most_spin_states][most_spin_states];

  /// A state is a product of `twice_spin` halves, each of which turns as `half[h]` says. A massless leg has
  /// only the outermost two.
  FJ_INLINE void fill(const PauliSpinor<T> (&half)[2], int twice_spin, int states) {
    const int step = states > 1 ? twice_spin / (states - 1) : 0;
    for (int h = 0; h < states; ++h) {
      Phasor<T> powers[most_spin_states] = {{T(1), T(0)}};  // by the halves that point up
      for (int done = 0; done < twice_spin; ++done) {
        const PauliSpinor<T>& next = half[done < h * step ? 1 : 0];
        for (int k = done + 1; k > 0; --k) powers[k] = powers[k] * next.down + powers[k - 1] * next.up;
        powers[0] = powers[0] * next.down;
      }
      for (int s = 0; s < states; ++s) {
        const double ratio = binomial(twice_spin, h * step) / binomial(twice_spin, s * step);
        entry[s][h] = powers[s * step].times(T(square_root(ratio)));
      }
    }
  }

 private:
  static FJ_INLINE double binomial(int n, int k) {
    int value = 1;
    for (int i = 0; i < k; ++i) value = value * (n - i) / (i + 1);
    return value;
  }
};

/// `momentum(leg, mu)` gives the event's, and `masses` have their signs. The spins are those in the legs'
/// rest frames, which boosts without a rotation reach through that of the pair.
template <class T, class Momentum>
FJ_INLINE void turn_to_pair_axes(const PairAxes& axes, Momentum momentum, const double* masses,
                                 SpinTurn<T> (&turns)[2]) {
  const auto spatial = [&](int leg) {
    return ThreeVector<T>{momentum(leg, 1), momentum(leg, 2), momentum(leg, 3)};
  };
  const ThreeVector<T> lead = spatial(axes.legs[0]), total = lead.plus(T(1), spatial(axes.legs[1]));
  const T lead_energy = momentum(axes.legs[0], 0), energy = lead_energy + momentum(axes.legs[1], 0);
  const T mass = square_root(energy * energy - total.dot(total));
  const T energy_there = (lead_energy * energy - lead.dot(total)) / mass;
  const ThreeVector<T> k = lead.plus(-(lead_energy + energy_there) / (energy + mass), total).direction();
  const ThreeVector<T> beam = spatial(axes.beam).direction();
  const PauliSpinor<T> along = k.spinor(), against = along.reversed();
  // The phase between those two states that makes sigma.n the first Pauli matrix.
  Phasor<T> to_n = against.dot(beam.cross(k).apply(T(0), along)).phase().conjugate();
  if (axes.basis == SpinBasis::knr_signed) to_n = to_n.times(if_positive(-beam.dot(k), T(-1), T(1)));

  for (int side = 0; side < 2; ++side) {
    const int leg = axes.legs[side];
    const ThreeVector<T> p = spatial(leg);
    const PauliSpinor<T> plus = p.direction().spinor();
    // A right-handed spinor is boosted by E + M - sigma.P. Its part along the new momentum is large whatever
    // the mass, and gives one row of a matrix in SU(2).
    const PauliSpinor<T> forward = total.apply(-energy - mass, side == 0 ? along : against);
    const T square = momentum(leg, 0) * momentum(leg, 0) - p.dot(p);
    const T own_mass = masses[leg] == 0 ? T(0) : square_root(if_positive(square, square, T(0)));
    const PauliSpinor<T> row =
        PauliSpinor<T>{forward.dot(plus).times(momentum(leg, 0) + square_root(p.dot(p))),
                       forward.dot(plus.reversed()).times(own_mass)}
            .normalised();
    const PauliSpinor<T> upper = side == 0 ? row : PauliSpinor<T>{row.down.conjugate(), -row.up.conjugate()};
    const PauliSpinor<T> lower = upper.reversed();
    // The states of a higher spin, and those with a negative mass, have other phases than `plus` gives.
    const Phasor<T> of_minus =
        axes.twice_spin[side] != 1 ? p.azimuth() : Phasor<T>{T(masses[leg] < 0 ? -1 : 1), T(0)};
    const PauliSpinor<T> half[2] = {{upper.down * of_minus, lower.down * to_n * of_minus},
                                    {upper.up, lower.up * to_n}};
    turns[side].fill(half, axes.twice_spin[side], axes.states[side]);
  }
}

}  // namespace feynjit::runtime
