// The colour sum of a page of events by a GPU block. Neighbouring threads take neighbouring columns.
#pragma once

#include "kernels/runtime/colour.h"
#include "kernels/runtime/tables.h"
#include "kernels/runtime/team.h"
#include "kernels/runtime/terms.h"

namespace feynjit::runtime {

/// Rows of amplitudes with all events of the page: number `column * K::cell + event` of a row.
template <class K>
struct ColourRows {
  using Number = typename K::ColourNumber;
  using Wide = typename K::Wide;
  /// The rows are transformed and summed this many numbers at a time.
  static constexpr unsigned width = K::staged_columns * K::cell;
  /// From one transformed row to the next. Padding spreads what a tensor core reads over the banks of a
  /// stage.
  static constexpr unsigned pitch = width + (K::stage_size > 0 ? stage_padding : K::row_padding);
  const Job& job;
  const typename K::Real* amplitudes;
  Number*
      transformed;  ///< a stage in shared memory, or the amplitudes' own place if the precision is the same
  const Number* products;

  /// Adds this thread's share of each output of its event. Others may still be reading when it returns.
  FJ_INLINE void add_to(Wide* outputs) const {
    if constexpr (K::has_column_sum) {
      if ((job.phases & phase_colour_sum) != 0) add_by_columns(outputs);
    } else if constexpr (K::has_half_sums) {
      if ((job.phases & phase_colour_sum) != 0) add_by_halves(outputs);
    } else {
      add_by_blocks(outputs);
    }
  }

 private:
  FJ_INLINE void add_by_columns(Wide* outputs) const {
    constexpr unsigned all = K::columns * K::cell, together = K::columns_together * K::threads;
    typename K::Real sums[K::outputs] = {};
    FJ_NO_UNROLL
    for (unsigned first = 0; first < all; first += together) {
      FJ_UNROLL
      for (unsigned k = 0; k < together; k += K::threads) {
        const typename K::Real* column = amplitudes + first + k + FJ_THREAD;
        if (all % together == 0 || first + k + FJ_THREAD < all) K::column_sum(sums, &column);
      }
    }
    FJ_UNROLL
    for (int output = 0; output < K::outputs; ++output) outputs[output] += sums[output];
  }

  /// A thread reads a whole column, and keeps in its registers one half of its transform.
  FJ_INLINE void add_by_halves(Wide* outputs) const {
    using Real = typename K::Real;
    constexpr unsigned size = (K::orbits << K::symmetries) / 2;
    Real sums[K::outputs] = {};
    FJ_NO_UNROLL
    for (unsigned item = FJ_THREAD; item < 2 * width; item += K::threads) {
      const Real* const column = amplitudes + item % width;
      const Real sign = item < width ? 1 : -1;
      Real rows[size];
      FJ_UNROLL
      for (unsigned row = 0; row < size; ++row)
        rows[row] = column[row * pitch] + sign * column[(size + row) * pitch];
      walsh_hadamard<size, K::orbits>(rows);
      const Real* const half = rows;
      K::half_sum(item / width, sums, &half);
    }
    FJ_UNROLL
    for (int output = 0; output < K::outputs; ++output) outputs[output] += sums[output];
  }

  /// They come from the card's memory while the stage before them is summed.
  FJ_INLINE void prefetch_columns(const typename K::Real* source) const {
    constexpr unsigned step = line_bytes / sizeof(*source), lines = (width + step - 1) / step;
    for (unsigned k = FJ_THREAD; k < (job.orbits << K::symmetries) * lines; k += K::threads)
      prefetch(source + k / lines * (K::columns * K::cell) + k % lines * step);
  }

  FJ_INLINE void add_by_blocks(Wide* outputs) const {
    FJ_NO_UNROLL
    for (unsigned first = 0; first < K::columns * K::cell; first += width) {
      if (first > 0) FJ_BARRIER();
      if ((job.phases & phase_transform) != 0) {
        transform(amplitudes + first);
        FJ_BARRIER();
      }
      if ((job.phases & phase_colour_sum) == 0) continue;
      if (K::stage_size > 0 && first + width < K::columns * K::cell)
        prefetch_columns(amplitudes + first + width);
      if constexpr (K::has_block_sums) {
        add_block_sums(outputs);
      } else {
        FJ_NO_UNROLL
        for (int output = 0; output < K::outputs; ++output) outputs[output] += sum(output);
      }
    }
  }

  FJ_INLINE void transform(const typename K::Real* source) const {
    constexpr unsigned orbit_size = 1 << K::symmetries, row = K::columns * K::cell + K::row_padding;
    for (unsigned place = FJ_THREAD; place < job.orbits * width; place += K::threads) {
      typename K::Real rows[orbit_size];
      FJ_UNROLL
      for (unsigned g = 0; g < orbit_size; ++g)
        rows[g] = source[(g * job.orbits + place / width) * row + place % width];
      walsh_hadamard<orbit_size>(rows);
      FJ_UNROLL
      for (unsigned g = 0; g < orbit_size; ++g)
        transformed[(g * job.orbits + place / width) * pitch + place % width] = Number(rows[g]);
    }
  }

  /// Each block is straight-line code.
  FJ_INLINE void add_block_sums(Wide* outputs) const {
    typename K::Real sums[K::outputs] = {};
    for (unsigned item = FJ_THREAD; item < K::colour_blocks * width; item += K::threads) {
      const Number* column = transformed + item % width;
      K::block_sum(item / width, sums, &column);
    }
    FJ_UNROLL
    for (int output = 0; output < K::outputs; ++output) outputs[output] += sums[output];
  }

  [[nodiscard]] FJ_INLINE Wide sum(int output) const {
    const ColourBlock* blocks = job.blocks + job.output_starts[output];
    const unsigned count = job.output_starts[output + 1] - job.output_starts[output];
    if constexpr (K::colour_method == ColourMethod::kernel) {
      return sum_in_registers(blocks, count);
    } else if constexpr (K::colour_method == ColourMethod::blas) {
      return sum_of_products(blocks, count);
    } else {
      return sum_on_tensor_cores(blocks, count);
    }
  }

  FJ_INLINE Wide sum_in_registers(const ColourBlock* blocks, unsigned count) const {
    constexpr unsigned tiles = width / K::column_tile;
    Wide total = 0;
    for (unsigned item = FJ_THREAD; item < count * tiles; item += K::threads) {
      const ColourBlock block = blocks[item / tiles];
      const Number* rows = transformed + block.first_row * pitch + item % tiles;
      total += quadratic_form<K::panel_rows, K::column_tile, Number>(
          static_cast<const typename K::ColourScalar*>(job.matrix) + block.matrix, block.size,
          [rows, block](unsigned row, int column) {
            return rows[row_in<K>(block, row) * pitch + column * tiles];
          });
    }
    return total;
  }

  FJ_INLINE double sum_of_products(const ColourBlock* blocks, unsigned count) const {
    double total = 0;
    for (const ColourBlock* block = blocks; block != blocks + count; ++block) {
      for (unsigned place = FJ_THREAD; place < block->size * width; place += K::threads) {
        total += transformed[block->first_row * width + place] * products[block->product_row * width + place];
      }
    }
    return total;
  }

  /// A warp multiplies 32 columns by panels of 16 rows, in double precision whatever the amplitudes have.
  /// Tensor cores are NVIDIA's, so here a warp does have 32 threads.
  FJ_INLINE double sum_on_tensor_cores(const ColourBlock* blocks, unsigned count) const {
    constexpr unsigned tiles = (width + 31) / 32;
    const unsigned across = FJ_THREAD % 32 / 4, along = FJ_THREAD % 4;
    double total = 0;
    for (unsigned item = FJ_THREAD / 32; item < count * tiles; item += K::threads / 32) {
      const ColourBlock block = blocks[item / tiles];
      const unsigned first_column = item % tiles * 32 + across;
      const Number* const rows = transformed + block.first_row * pitch + first_column;
      const auto* panel = reinterpret_cast<const PanelColumn<double, 2>*>(
                              static_cast<const double*>(job.matrix) + block.matrix) +
                          along * 8 + across;
      for (unsigned first = 0; first < block.size; first += 16) {
        double sums[2][2][4] = {};  // by half of the rows, and half of the columns
        double x[4][4];             // by quarter of the rows, and of the columns
        for (unsigned j = 0; j <= first; j += 16) {
          FJ_UNROLL
          for (unsigned quarter = 0; quarter < 4; ++quarter, panel += 32) {
            // The entries beyond the block are zero.
            const unsigned row = j + 4 * quarter + along < block.size ? j + 4 * quarter + along : 0;
            FJ_UNROLL
            for (unsigned k = 0; k < 4; ++k)
              x[quarter][k] =
                  width % 32 == 0 || first_column + 8 * k < width ? double(rows[row * pitch + 8 * k]) : 0.0;
            const PanelColumn<double, 2> entries = load_whole(*panel);
            FJ_UNROLL
            for (int k = 0; k < 4; ++k)
              FJ_TENSOR_16x8x4(sums[k / 2][k % 2], x[quarter][k % 2 * 2], x[quarter][k % 2 * 2 + 1],
                               entries.entry[k / 2]);
          }
        }
        // The rows of a panel are in such an order that a thread gets the sums of those that it read last.
        FJ_UNROLL
        for (int k = 0; k < 16; ++k) total += sums[k / 8][k / 4 % 2][k % 4] * x[k / 8 * 2 + k % 2][k / 2 % 4];
      }
    }
    // Four neighbours have the same event here.
    return FJ_SHUFFLE(~0U, total, FJ_THREAD % 8 * 4 + FJ_THREAD % 32 / 8);
  }
};

/// Adds up the threads' shares for each event, in a fixed order. Only the threads that ask get the sum.
template <class K, class Wide>
FJ_INLINE Wide add_shares(Wide share, bool asks, Wide* shares) {
  Wide* const own = shares + FJ_THREAD % K::cell;
  own[FJ_THREAD / warp_threads * K::cell] = Team<warp_threads / K::cell, K::cell>().total(share);
  FJ_BARRIER();
  Wide sum = 0;
  if (asks) {
    FJ_UNROLL
    for (unsigned warp = 0; warp < K::threads / warp_threads; ++warp) sum += own[warp * K::cell];
  }
  if (K::outputs > 1) FJ_BARRIER();
  return sum;
}

}  // namespace feynjit::runtime
