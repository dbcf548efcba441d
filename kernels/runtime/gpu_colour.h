// The colour sum of a page of events by a GPU block. Neighbouring threads take neighbouring columns.
#pragma once

#include "kernels/runtime/colour.h"
#include "kernels/runtime/tables.h"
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

  /// Adds this thread's share of each output.
  FJ_INLINE void add_to(Wide* outputs) const {
    if constexpr (K::has_column_sum) {
      if ((job.phases & phase_colour_sum) == 0) return;
      typename K::Real sums[K::outputs] = {};
      for (unsigned place = FJ_THREAD; place < K::columns * K::cell; place += K::threads) {
        const typename K::Real* column = amplitudes + place;
        K::column_sum(sums, &column);
      }
      FJ_UNROLL
      for (int output = 0; output < K::outputs; ++output) outputs[output] += sums[output];
      if (K::slices > 1) FJ_BARRIER();
    } else {
      add_by_blocks(outputs);
    }
  }

  FJ_INLINE void add_by_blocks(Wide* outputs) const {
    FJ_NO_UNROLL
    for (unsigned first = 0; first < K::columns * K::cell; first += width) {
      if ((job.phases & phase_transform) != 0) {
        transform(amplitudes + first);
        FJ_BARRIER();
      }
      if ((job.phases & phase_colour_sum) == 0) continue;
      if constexpr (K::has_block_sums) {
        add_block_sums(outputs);
      } else {
        FJ_NO_UNROLL
        for (int output = 0; output < K::outputs; ++output) outputs[output] += sum(output);
      }
      if (K::slices > 1 || K::staged_columns < K::columns) FJ_BARRIER();
    }
  }

  /// Where the share goes: a place whose remainder by K::cell is its event.
  [[nodiscard]] static FJ_INLINE unsigned share_place() {
    const unsigned thread = FJ_THREAD;
    return K::colour_method == ColourMethod::tensor ? thread / 32 * 32 + thread % 4 * 8 + thread % 32 / 4
                                                    : thread;
  }

 private:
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
      const auto load = [&](unsigned row, unsigned eighth) {
        const unsigned column = first_column + 8 * eighth;
        const bool inside = row < block.size && (width % 32 == 0 || column < width);
        return inside ? double(transformed[(block.first_row + row) * pitch + column]) : 0.0;
      };
      const double* panel = static_cast<const double*>(job.matrix) + block.matrix + along * 16 + across;
      for (unsigned first = 0; first < block.size; first += 16) {
        double sums[2][2][4] = {};  // by half of the rows, and half of the columns
        for (unsigned j = 0; j < first + 16; j += 4, panel += 64) {
          const double x[4] = {load(j + along, 0), load(j + along, 1), load(j + along, 2),
                               load(j + along, 3)};
          FJ_UNROLL
          for (int k = 0; k < 4; ++k) {
            const double entry = panel[k / 2 * 8];
            FJ_TENSOR_16x8x4(sums[k / 2][k % 2], x[k % 2 * 2], x[k % 2 * 2 + 1], entry);
          }
        }
        FJ_UNROLL
        for (int k = 0; k < 16; ++k) {
          total += sums[k / 8][k / 4 % 2][k % 4] * load(first + k / 8 * 8 + 2 * along + k % 2, k / 2 % 4);
        }
      }
    }
    return total;
  }
};

/// Counts from the start of the last warp, which has the least to do at the start of the next page.
template <class K>
FJ_INLINE unsigned late_rank() {
  return (FJ_THREAD + 32) % K::threads;
}

/// Adds up the threads' shares for each event, in a fixed order. The first K::cell by `late_rank` get the
/// sums.
template <class K, class Wide>
FJ_INLINE Wide add_shares(Wide share, unsigned place, Wide* shares) {
  constexpr unsigned parts = K::threads / K::cell > 64 ? 16 : K::threads / K::cell, middle = parts * K::cell;
  const unsigned thread = late_rank<K>();
  shares[place] = share;
  FJ_BARRIER();
  if constexpr (middle < K::threads) {
    for (unsigned k = thread + middle; thread < middle && k < K::threads; k += middle)
      shares[thread] += shares[k];
    FJ_BARRIER();
  }
  Wide sum = 0;
  if (thread < K::cell) {
    FJ_UNROLL
    for (unsigned k = 0; k < parts; ++k) sum += shares[thread + k * K::cell];
  }
  if (K::outputs > 1) FJ_BARRIER();
  return sum;
}

}  // namespace feynjit::runtime
