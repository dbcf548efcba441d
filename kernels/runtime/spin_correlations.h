// The spin density matrix and the spin-correlated tensors, from a page's helicity amplitudes: see
// ir/program/correlation_plan.h. It runs on any device, and for the interpreter on the host.
#pragma once

#include "kernels/runtime/page_cells.h"
#include "kernels/runtime/spin_axes.h"

namespace feynjit::runtime {

template <class K>
struct SpinCorrelator {
  using Real = typename K::Real;
  using Doubles = typename K::Doubles;
  PageCells<K> page;
  const Job& job = page.job;
  const SpinCorrelationTables& plan = job.spin_correlations;

  /// After EventOutputs::weigh, which leaves the amplitudes rotated and transformed. `momentum(leg, mu)`
  /// gives those of the program's legs.
  template <class Momentum>
  FJ_INLINE void run(const Doubles& factor, Momentum momentum) const {
    const bool has_density = job.out.density.data != nullptr,
               has_tensors = job.out.spin_correlated.data != nullptr;
    if (!has_density && !has_tensors) return;
    add_up(has_density ? 0 : value_sum(), has_tensors ? plan.sums : value_sum());
    if (has_tensors) {
      page.for_each(1, plan.legs,
                    [&](unsigned, unsigned position) { write_tensor(position, factor, momentum); });
    }
    if (!has_density) return;
    if (plan.has_pair_axes) return write_in_pair_axes(factor, momentum);
    page.for_each(plan.states, plan.states, [&](unsigned row, unsigned column) {
      write_entry(row, column, density(row, column).times(factor));
    });
  }

 private:
  [[nodiscard]] FJ_INLINE unsigned value_sum() const { return plan.states * (plan.states + 1) / 2; }
  [[nodiscard]] FJ_INLINE Count place_of(unsigned sum) const { return plan.sums_at + Count{2} * sum; }
  [[nodiscard]] FJ_INLINE Phasor<Doubles> result(unsigned sum) const {
    return {page.in_doubles(place_of(sum)), page.in_doubles(place_of(sum) + 1)};
  }
  [[nodiscard]] FJ_INLINE Phasor<Doubles> density(unsigned row, unsigned column) const {
    return column <= row ? result(row * (row + 1) / 2 + column)
                         : result(column * (column + 1) / 2 + row).conjugate();
  }

  /// A single worker finishes each row while it is in the cache.
  FJ_INLINE void add_up(unsigned first_sum, unsigned end_sum) const {
    constexpr int wide = FJ_ON_GPU ? 1 : 8, narrow = FJ_ON_GPU ? 1 : 2;
    page.for_each(1, 2 * (end_sum - first_sum),
                  [&](unsigned, unsigned k) { page.cell(place_of(first_sum) + k) = Real(0); });
    for (unsigned row = 0; row < plan.rows; row += plan.rows_together) {
      if (job.columns % wide == 0) {
        weigh_rows<wide>(row);
      } else {
        weigh_rows<narrow>(row);
      }
      page.for_each(1, end_sum - first_sum, [&](unsigned, unsigned k) { add_products(first_sum + k, row); });
    }
  }

  /// The colour matrix times the amplitudes.
  template <int tile>
  FJ_INLINE void weigh_rows(unsigned first_row) const {
    page.for_each(plan.rows_together, job.columns / tile, [&](unsigned number, unsigned run) {
      const unsigned row = first_row + number, column = run * tile;
      Real sums[tile] = {};
      for (unsigned k = plan.row_starts[row]; k < plan.row_starts[row + 1]; ++k) {
        const auto entry = static_cast<typename K::Scalar>(plan.matrix[k]);
        const Real* const other = &page.amplitude(plan.other_rows[k], column);
        FJ_UNROLL
        for (int i = 0; i < tile; ++i) sums[i] += entry * other[Count{K::cell} * i];
      }
      Real* const out = &page.cell(plan.weighted_at + Count{number} * job.columns + column);
      FJ_UNROLL
      for (int i = 0; i < tile; ++i) out[Count{K::cell} * i] = sums[i];
    });
  }

  FJ_INLINE void add_products(unsigned sum, unsigned first_row) const {
    const Count imaginary = Count{job.imaginary_offset} * K::cell;
    const IndexPair *const begin = plan.columns + plan.sum_starts[sum], *const end = plan.columns +
                                                                                     plan.sum_starts[sum + 1];
    Real sums[4] = {};
    for (unsigned number = 0; number < plan.rows_together; ++number) {
      const Real* const own = &page.amplitude(first_row + number, 0);
      const Real* const weighted = &page.cell(plan.weighted_at + Count{number} * job.columns);
      for (const IndexPair* pair = begin; pair != end; ++pair) {
        const Real *const a = own + Count{pair->first} * K::cell, *const b = weighted +
                                                                             Count{pair->second} * K::cell;
        sums[0] += a[0] * b[0];
        sums[1] += a[imaginary] * b[imaginary];
        sums[2] += a[imaginary] * b[0];
        sums[3] += a[0] * b[imaginary];
      }
    }
    page.cell(place_of(sum)) += sums[0] + sums[1];
    page.cell(place_of(sum) + 1) += sums[2] - sums[3];
  }

  /// The diagonal is real, without rounding.
  FJ_INLINE void write_entry(unsigned row, unsigned column, const Phasor<Doubles>& value) const {
    const Count entry = 2 * (Count{row} * plan.states + column);
    page.write(job.out.density, entry, value.re);
    page.write(job.out.density, entry + 1, row == column ? value.re - value.re : value.im);
  }

  template <class Momentum>
  FJ_INLINE void write_in_pair_axes(const Doubles& factor, Momentum momentum) const {
    SpinTurn<Doubles> turns[2];
    if (page.worker < plan.states) turn_to_pair_axes(*plan.pair_axes, momentum, job.masses, turns);
    const unsigned fast = plan.pair_axes->states[1];
    const auto turn = [&](unsigned to, unsigned from) {
      return turns[0].entry[to / fast][from / fast] * turns[1].entry[to % fast][from % fast];
    };
    page.for_each(1, plan.states, [&](unsigned, unsigned row) {
      Phasor<Doubles> half_turned[most_spin_states * most_spin_states];
      for (unsigned b = 0; b < plan.states; ++b) half_turned[b] = {};
      for (unsigned a = 0; a < plan.states; ++a) {
        const Phasor<Doubles> weight = turn(row, a);
        for (unsigned b = 0; b < plan.states; ++b) half_turned[b] = half_turned[b] + weight * density(a, b);
      }
      for (unsigned column = 0; column <= row; ++column) {
        Phasor<Doubles> sum{};
        for (unsigned b = 0; b < plan.states; ++b) sum = sum + half_turned[b] * turn(column, b).conjugate();
        write_entry(row, column, sum.times(factor));
        write_entry(column, row, sum.times(factor).conjugate());
      }
    });
  }

  /// The real part of the density matrix in the two linear polarisations, times their vectors.
  template <class Momentum>
  FJ_INLINE void write_tensor(unsigned position, const Doubles& factor, Momentum momentum) const {
    const auto [leg, sum, twist] = plan.tensors[position];
    const auto p = ThreeVector<Doubles>{momentum(leg, 1), momentum(leg, 2), momentum(leg, 3)}.direction();
    const Phasor<Doubles> phi = p.azimuth();
    const Doubles zero(0),
        in_plane[4] = {zero, p.z * phi.re, p.z * phi.im, -square_root(p.x * p.x + p.y * p.y)},
        across[4] = {zero, -phi.im, phi.re, zero};
    const Doubles mean = sum >= 0 ? 0.5 * result(value_sum()).re : zero;
    const Phasor<Doubles> flip = sum >= 0 ? result(sum) : Phasor<Doubles>{};
    const Doubles mixed = static_cast<double>(twist) * flip.im;
    FJ_NO_UNROLL
    for (unsigned k = 0; k < 16; ++k) {
      const unsigned mu = k / 4, nu = k % 4;
      const Doubles entry = (mean - flip.re) * (in_plane[mu] * in_plane[nu]) +
                            (mean + flip.re) * (across[mu] * across[nu]) +
                            mixed * (in_plane[mu] * across[nu] + across[mu] * in_plane[nu]);
      page.write(job.out.spin_correlated, Count{16} * position + k, factor * entry);
    }
  }
};

}  // namespace feynjit::runtime
