// The end of a kernel with per-event outputs: from a page's amplitudes to the weights of its flows and
// helicities. It runs on any device, and for the interpreter on the host.
#pragma once

#include "kernels/runtime/colour.h"
#include "kernels/runtime/picks.h"

namespace feynjit::runtime {

/// The threads that share one event of a page: K::workers of them, of which this is `worker`.
template <class K>
struct EventOutputs {
  using Real = typename K::Real;
  using Scalar = typename K::Scalar;
  const Job& job;
  Real *stored, *amplitudes;  ///< as that event sees them
  Count first;                ///< the event in the first lane
  unsigned worker;

  /// `factors` and `faults` have a number for each lane. Only worker 0 needs them, unless amplitudes are
  /// wanted.
  FJ_INLINE void run(const double* factors, const double* faults) const {
    const unsigned rows = job.orbits << K::symmetries;
    // A single worker finishes each row while it is in the cache. The classes of a flow come after its row.
    const unsigned together = K::workers == 1 ? 1 : rows;
    for (unsigned row = 0; row < rows; row += together) {
      if (job.picked_colour.data != nullptr) weigh_flows(row, together);
      for (unsigned k = 0; k < job.rotation_count; ++k) rotate(job.rotations[k], row, together);
    }
    if (job.amplitudes.data != nullptr) write_amplitudes(factors);
    if constexpr (K::has_column_sum) {
      sum_columns();
    } else {
      transform();
      sum_blocks();
    }
    weigh_helicities();
    for (int lane = 0; worker == 0 && lane < lanes(); ++lane) {
      write_event(job, first + lane, factors[lane], faults[lane] != 0,
                  [&](Count k) { return in_lane(cell(k), lane); });
    }
    FJ_BARRIER();
  }

 private:
  [[nodiscard]] FJ_INLINE Real& cell(Count k) const { return stored[k * K::cell]; }
  [[nodiscard]] FJ_INLINE Real& amplitude(unsigned row, unsigned column) const {
    return amplitudes[(Count{row} * job.row_stride + column) * K::cell];
  }
  [[nodiscard]] static FJ_INLINE double in_lane(const Real& numbers, int lane) {
    return reinterpret_cast<const Scalar*>(&numbers)[lane];
  }
  [[nodiscard]] FJ_INLINE int lanes() const {
    if (first >= job.count) return 0;
    return job.count - first < K::lanes ? static_cast<int>(job.count - first) : K::lanes;
  }

  /// Deals out the pairs (i, j), and waits for all workers.
  template <class Visit>
  FJ_INLINE void for_each(unsigned outer, unsigned inner, Visit visit) const {
    if constexpr (K::workers == 1) {
      for (unsigned i = 0; i < outer; ++i) {
        for (unsigned j = 0; j < inner; ++j) visit(i, j);
      }
    } else {
      for (unsigned item = worker; item < outer * inner; item += K::workers)
        visit(item / inner, item % inner);
    }
    FJ_BARRIER();
  }

  [[nodiscard]] FJ_INLINE Real of_all_classes(int row, unsigned column) const {
    Real sum = amplitude(row, column);
    for (unsigned k = job.orbits_of_a_class; k < job.orbits; k += job.orbits_of_a_class)
      sum += amplitude(row + k, column);
    return sum;
  }

  /// A flow's weight is the same for real polarisations. It is added up in a few shares, which work in
  /// parallel.
  FJ_INLINE void weigh_flows(unsigned first_row, unsigned count) const {
    const auto share_of = [&](unsigned row, unsigned share) -> Real& {
      return cell(job.flow_weights_at + (first_row + row) * flow_shares + share);
    };
    for_each(count, flow_shares, [&](unsigned row, unsigned share) {
      const bool is_first_class = (first_row + row) % job.orbits < job.orbits_of_a_class;
      Real sum(0);
      for (unsigned column = share; is_first_class && column < job.columns; column += flow_shares) {
        const Real part = of_all_classes(first_row + row, column);
        sum += part * part;
      }
      share_of(row, share) = sum;
    });
    for_each(1, count, [&](unsigned, unsigned row) {
      for (unsigned share = 1; share < flow_shares; ++share) share_of(row, 0) += share_of(row, share);
    });
  }

  FJ_INLINE void rotate(const Rotation rotation, unsigned first_row, unsigned count) const {
    constexpr Scalar root_half = 0.70710678118654752440;
    const Scalar first_scale = root_half * rotation.first_sign, first_twist = first_scale * rotation.twist;
    const Scalar second_scale = root_half * rotation.second_sign,
                 second_twist = second_scale * rotation.twist;
    const Quad* const list = job.rotated_columns + rotation.first;
    Real* const cells = &amplitude(first_row, 0);
    const unsigned stride = job.row_stride;
    for_each(count, rotation.count, [=](unsigned row, unsigned k) {
      const Quad columns = list[k];
      const auto at = [&](int part) -> Real& {
        return cells[Count{row * stride + columns.word[part]} * K::cell];
      };
      const Real a_re = at(0), a_im = at(1), b_re = at(2), b_im = at(3);
      at(0) = first_scale * a_re - first_twist * b_im;
      at(1) = first_scale * a_im + first_twist * b_re;
      at(2) = second_scale * a_re + second_twist * b_im;
      at(3) = second_scale * a_im - second_twist * b_re;
    });
  }

  FJ_INLINE void write_amplitudes(const double* factors) const {
    for_each(job.helicities, job.flows, [&](unsigned helicity, unsigned flow) {
      const int row = job.flow_rows[flow], column = job.helicity_columns[helicity];
      const Real re = row >= 0 && column >= 0 ? of_all_classes(row, column) : Real(0);
      const Real im = row >= 0 && column >= 0 ? of_all_classes(row, column + job.imaginary_offset) : Real(0);
      for (int lane = 0; lane < lanes(); ++lane) {
        const double root = FJ_SCALAR_SQRT(factors[lane]), x = root * in_lane(re, lane),
                     y = root * in_lane(im, lane);
        const Count entry = 2 * (Count{helicity} * job.flows + flow);
        put(job.amplitudes, first + lane, entry, job.amplitude_factor[0] * x - job.amplitude_factor[1] * y);
        put(job.amplitudes, first + lane, entry + 1,
            job.amplitude_factor[0] * y + job.amplitude_factor[1] * x);
      }
    });
  }

  FJ_INLINE void transform() const {
    constexpr int orbit_size = 1 << K::symmetries;
    for_each(job.orbits, job.columns, [&](unsigned orbit, unsigned column) {
      Real rows[orbit_size];
      FJ_UNROLL
      for (int g = 0; g < orbit_size; ++g) rows[g] = amplitude(g * job.orbits + orbit, column);
      walsh_hadamard<orbit_size>(rows);
      FJ_UNROLL
      for (int g = 0; g < orbit_size; ++g) amplitude(g * job.orbits + orbit, column) = rows[g];
    });
  }

  /// A column's colour sum replaces its first row.
  FJ_INLINE void sum_columns() const {
    for_each(1, job.columns, [&](unsigned, unsigned column) {
      Real sums[K::outputs] = {};
      const Real* rows = &amplitude(0, column);
      K::column_sum(sums, &rows);
      for (int output = 1; output < K::outputs; ++output) sums[0] += sums[output];
      amplitude(0, column) = sums[0];
    });
  }

  /// The same, after the transform.
  FJ_INLINE void sum_blocks() const {
    constexpr int tile = K::column_tile;
    for_each(1, (job.columns + tile - 1) / tile, [&](unsigned, unsigned number) {
      Real totals[tile] = {};
      for (const ColourBlock* block = job.blocks; block != job.blocks + job.block_count; ++block) {
        const Real* rows = &amplitude(block->first_row, number * tile);
        const Count stride = job.row_stride;
        add_quadratic_forms<K::panel_rows, tile>(
            totals, static_cast<const Scalar*>(job.matrix) + block->matrix, block->size,
            [rows, stride](unsigned row, int column) { return rows[(row * stride + column) * K::cell]; });
      }
      for (int k = 0; k < tile && number * tile + k < job.columns; ++k)
        amplitude(0, number * tile + k) = totals[k];
    });
  }

  FJ_INLINE void weigh_helicities() const {
    for_each(1, job.helicities, [&](unsigned, unsigned helicity) {
      const int column = job.helicity_columns[helicity];
      cell(job.helicity_weights_at + helicity) =
          column >= 0 ? amplitude(0, column) + amplitude(0, column + job.imaginary_offset) : Real(0);
    });
  }
};

}  // namespace feynjit::runtime
