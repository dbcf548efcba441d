// The end of a kernel with per-event outputs: from a page's amplitudes to the weights of its flows and
// helicities. It runs on any device, and for the interpreter on the host.
#pragma once

#include "kernels/runtime/colour.h"
#include "kernels/runtime/page_cells.h"
#include "kernels/runtime/picks.h"
#include "kernels/runtime/rotator.h"

namespace feynjit::runtime {

template <class K>
struct EventOutputs : PageCells<K> {
  using Real = typename K::Real;
  using Scalar = typename K::Scalar;
  static constexpr bool on_gpu = FJ_ON_GPU;
  using Cells = PageCells<K>;
  using Cells::job, Cells::first, Cells::cell, Cells::amplitude, Cells::lanes, Cells::for_each;

  /// Leaves the weights of the flows and the helicities in the stored cells. `factors` has a number for each
  /// lane, which only the amplitudes and the orders need.
  FJ_INLINE void weigh(const double* factors) const {
    const unsigned rows = job.orbits << K::symmetries;
    // A single worker finishes each row while it is in the cache. The classes of a flow come after its row.
    const unsigned together = on_gpu ? rows : 1;
    for (unsigned row = 0; row < rows; row += together) {
      if (job.out.colour.data != nullptr || job.out.flow_values.data != nullptr) weigh_flows(row, together);
      for (unsigned k = 0; k < job.pass_count; ++k)
        rotate<most_rotations>(job.rotation_passes[k], row, together);
    }
    if (job.out.amplitudes.data != nullptr) write_amplitudes(factors);
    if constexpr (K::has_column_sum) {
      sum_columns();
    } else {
      // A single worker sums the colours of a few columns while they are in the cache.
      const unsigned tiles = (job.columns + K::column_tile - 1) / K::column_tile, run = on_gpu ? tiles : 1;
      for (unsigned tile = 0; tile < tiles; tile += run) {
        transform(tile, run);
        sum_blocks(tile, run);
      }
    }
    if (job.out.orders.data != nullptr) write_orders(factors);
    weigh_helicities();
  }

  /// All that a single worker does. `status` has a number for each lane too.
  FJ_INLINE void run(const double* factors, const double* status) const {
    weigh(factors);
    Doubles sum{}, sizes{};
    for (int h = 0; h < job.helicities; ++h) {
      if (job.helicity_columns[h] < 0) continue;
      const Doubles part = helicity_weight(h);
      sum += part;
      sizes += larger<Doubles>(part, -part);
    }
    const Doubles picked = job.out.helicity.data != nullptr ? pick_helicities(sizes) : Doubles(no_number);
    for (int lane = 0; lane < lanes(); ++lane) {
      const HelicityTotals totals{lane_of<K>(sum, lane), lane_of<K>(sizes, lane),
                                  static_cast<int>(lane_of<K>(picked, lane))};
      write_event<K>(job, first + lane, factors[lane], status[lane], totals, Team<1>(),
                     StoredWeights(job, [&](Count k) { return in_lane(cell(k), lane); }));
    }
  }

 private:
  using Doubles = typename K::Doubles;

  [[nodiscard]] FJ_INLINE Doubles helicity_weight(int h) const {
    return this->in_doubles(job.helicity_weights_at + h);
  }

  /// As `pick` does, in all lanes at once: the last entry with a weight before which the running sum is
  /// within the threshold.
  [[nodiscard]] FJ_INLINE Doubles pick_helicities(const Doubles& sizes) const {
    const double* randoms = job.in.random_helicity;
    const Doubles threshold =
        sizes * (randoms != nullptr ? gather<K>(randoms, 1, first, job.count) : Doubles(0.5));
    Doubles running{}, picked(no_number);
    for (int h = 0; h < job.helicities; ++h) {
      if (job.helicity_columns[h] < 0) continue;
      const Doubles part = helicity_weight(h), size = larger<Doubles>(part, -part);
      picked = running <= threshold && size > Doubles(0) ? Doubles(h) : picked;
      running += size;
    }
    return picked;
  }

  [[nodiscard]] static FJ_INLINE double in_lane(const Real& numbers, int lane) {
    return reinterpret_cast<const Scalar*>(&numbers)[lane];
  }

  [[nodiscard]] FJ_INLINE Real of_all_classes(int row, unsigned column) const {
    Real sum = amplitude(row, column);
    for (unsigned k = job.orbits_of_a_class; k < job.orbits; k += job.orbits_of_a_class)
      sum += amplitude(row + k, column);
    return sum;
  }

  /// A flow's weight is the same for real polarisations. On a GPU the workers of one warp share a row.
  FJ_INLINE void weigh_flows(unsigned first_row, unsigned count) const {
    constexpr unsigned size = on_gpu ? warp_threads / K::cell : 1, chains = 4;
    for_each(count, size, [&](unsigned number, unsigned rank) {
      const unsigned row = first_row + number;
      if (row % job.orbits >= job.orbits_of_a_class) return;
      if (!on_gpu && job.orbits == job.orbits_of_a_class) return weigh_whole_row(row);
      Real sums[chains] = {};
      for (unsigned column = rank; column < job.columns; column += chains * size) {
        Real parts[chains];
        FJ_UNROLL
        for (unsigned k = 0; k < chains; ++k)
          parts[k] = column + k * size < job.columns ? of_all_classes(row, column + k * size) : Real(0);
        FJ_UNROLL
        for (unsigned k = 0; k < chains; ++k) sums[k] += parts[k] * parts[k];
      }
      const Real sum = Team<size, K::cell>().total((sums[0] + sums[1]) + (sums[2] + sums[3]));
      if (rank == 0) cell(job.flow_weights_at + row) = sum;
    });
  }

  FJ_INLINE void weigh_whole_row(unsigned row) const {
    constexpr int chains = 8;
    Real sums[chains] = {};
    const Real *next = &amplitude(row, 0), *const end = next + job.columns;
    for (; end - next >= chains; next += chains) {
      FJ_UNROLL
      for (int k = 0; k < chains; ++k) sums[k] += next[k] * next[k];
    }
    for (; next != end; ++next) sums[0] += *next * *next;
    cell(job.flow_weights_at + row) =
        ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
  }

  template <int size>
  FJ_INLINE void rotate(const RotationPass& pass, unsigned first_row, unsigned count) const {
    if constexpr (size > 1) {
      if (pass.size < size) return rotate<size - 1>(pass, first_row, count);
    }
    const Rotator<K, size> rotator(pass);
    const unsigned* const columns = job.rotated_columns + pass.first;
    Real* const cells = &amplitude(first_row, 0);
    const unsigned stride = job.row_stride, imaginary = job.imaginary_offset;
    for_each(count, pass.count, [&](unsigned row, unsigned number) {
      Real* const real_parts = cells + Count{row * stride + columns[number]} * K::cell;
      rotator.apply(real_parts, real_parts + Count{imaginary} * K::cell);
    });
  }

  FJ_INLINE void write_amplitudes(const double* factors) const {
    for_each(job.helicities, job.flows, [&](unsigned helicity, unsigned flow) {
      const int row = job.flow_rows[flow], column = job.helicity_columns[helicity];
      const Real re = row >= 0 && column >= 0 ? of_all_classes(row, column) : Real(0);
      const Real im = row >= 0 && column >= 0 ? of_all_classes(row, column + job.imaginary_offset) : Real(0);
      for (int lane = 0; lane < lanes(); ++lane)
        put_amplitude(job, first + lane, helicity, flow, factors[lane], in_lane(re, lane), in_lane(im, lane));
    });
  }

  FJ_INLINE void transform(unsigned first_tile, unsigned tiles) const {
    const unsigned begin = first_tile * K::column_tile, wanted = tiles * K::column_tile;
    for_each(job.orbits, wanted < job.columns - begin ? wanted : job.columns - begin,
             [&](unsigned orbit, unsigned number) {
               transform_orbit<1 << K::symmetries>(&amplitude(orbit, begin + number),
                                                   Count{job.orbits} * job.row_stride * K::cell);
             });
  }

  /// A column's colour sum comes in parts: one for each output, or on a GPU one for each block, which workers
  /// can take in parallel.
  static constexpr bool sums_by_block = on_gpu && !K::has_column_sum;
  [[nodiscard]] FJ_INLINE unsigned sum_parts() const { return sums_by_block ? job.block_count : job.outputs; }
  [[nodiscard]] FJ_INLINE unsigned first_part(unsigned output) const {
    return sums_by_block ? job.output_starts[output] : output;
  }
  [[nodiscard]] FJ_INLINE const ColourBlock* first_block(unsigned part) const {
    return job.blocks + (sums_by_block ? part : job.output_starts[part]);
  }
  [[nodiscard]] FJ_INLINE Real& column_sum(unsigned part, unsigned column) const {
    return cell(job.column_sums_at + Count{part} * job.columns + column);
  }

  FJ_INLINE void sum_columns() const {
    for_each(1, job.columns, [&](unsigned, unsigned column) {
      Real sums[K::outputs] = {};
      const Real* rows = &amplitude(0, column);
      K::column_sum(sums, &rows);
      FJ_UNROLL
      for (int output = 0; output < K::outputs; ++output) column_sum(output, column) = sums[output];
    });
  }

  /// The same, after the transform.
  FJ_INLINE void sum_blocks(unsigned first_tile, unsigned tiles) const {
    constexpr int tile = K::column_tile;
    for_each(sum_parts(), tiles, [&](unsigned part, unsigned in_run) {
      const unsigned number = first_tile + in_run;
      Real totals[tile] = {};
      const ColourBlock* const end = first_block(part + 1);
      for (const ColourBlock* block = first_block(part); block != end; ++block) {
        const Real* rows = &amplitude(block->first_row, number * tile);
        const Count stride = job.row_stride;
        add_quadratic_forms<K::panel_rows, tile>(
            totals, static_cast<const Scalar*>(job.matrix) + block->matrix, block->size,
            [rows, stride](unsigned row, int column) { return rows[(row * stride + column) * K::cell]; });
      }
      for (int k = 0; k < tile && number * tile + k < job.columns; ++k)
        column_sum(part, number * tile + k) = totals[k];
    });
  }

  FJ_INLINE void write_orders(const double* factors) const {
    for_each(1, job.outputs, [&](unsigned, unsigned output) {
      Real sum(0);
      for (unsigned part = first_part(output); part < first_part(output + 1); ++part) {
        for (unsigned column = 0; column < job.columns; ++column) sum += column_sum(part, column);
      }
      for (int lane = 0; lane < lanes(); ++lane)
        put(job.out.orders, first + lane, output, factors[lane] * in_lane(sum, lane));
    });
  }

  FJ_INLINE void weigh_helicities() const {
    for_each(1, job.helicities, [&](unsigned, unsigned helicity) {
      const int column = job.helicity_columns[helicity];
      Real sum(0);
      for (unsigned part = 0; column >= 0 && part < sum_parts(); ++part)
        sum += column_sum(part, column) + column_sum(part, column + job.imaginary_offset);
      cell(job.helicity_weights_at + helicity) = sum;
    });
  }
};

}  // namespace feynjit::runtime
