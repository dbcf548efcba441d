// The colour sum of a page of events on a CPU.
#pragma once

#include "kernels/runtime/colour.h"
#include "kernels/runtime/tables.h"
#include "kernels/runtime/terms.h"

namespace feynjit::runtime {

/// In mixed precision two columns share a vector.
template <class K, int packed>
struct ColumnTypes {
  using Amplitude = typename K::Scalar __attribute__((ext_vector_type(packed * K::lanes)));
  using Number = typename K::ColourScalar __attribute__((ext_vector_type(packed * K::lanes)));
  using Total = double __attribute__((ext_vector_type(packed * K::lanes)));
};
template <class K>
struct ColumnTypes<K, 1> {
  using Amplitude = typename K::Real;
  using Number = typename K::Real;
  using Total = typename K::Wide;
};

template <class K>
struct CpuColour {
  static constexpr int packed = sizeof(typename K::Scalar) / sizeof(typename K::ColourScalar);
  static constexpr int tile = K::column_tile, tiles = K::staged_columns / (tile * packed);
  static constexpr int group_size = K::first_orders * K::second_orders << K::symmetries;
  using Amplitude = typename ColumnTypes<K, packed>::Amplitude;
  using Number = typename ColumnTypes<K, packed>::Number;
  using Total = typename ColumnTypes<K, packed>::Total;

  Total totals[K::outputs] = {};

  /// Transforms a few tiles of columns at a time into a buffer. They then share a block's matrix in the
  /// cache.
  void add(const Job& job, const Page<K>& page) {
    auto* transformed = reinterpret_cast<Number*>(page.stored + job.transformed_at);
    const Count rows = Count{job.orbits} * group_size;
    for (int first = 0; first < K::columns; first += K::staged_columns) {
      for (Count orbit = 0; orbit < job.orbits; ++orbit)
        transform(job, page.amplitudes + first, transformed, orbit);
      for (int output = 0; output < K::outputs; ++output) {
        for (unsigned id = job.output_starts[output]; id < job.output_starts[output + 1]; ++id) {
          const ColourBlock& block = job.blocks[id];
          FJ_NO_UNROLL
          for (int number = 0; number < tiles; ++number) {
            const Number* own = transformed + (number * rows + block.first_row) * tile;
            const auto sum = quadratic_form<K::panel_rows, tile, Number>(
                static_cast<const typename K::ColourScalar*>(job.matrix) + block.matrix, block.size,
                [own, block](Count row, int column) { return own[row_in<K>(block, row) * tile + column]; });
            totals[output] += converted<Total>(sum);
          }
        }
      }
    }
  }

  void write(typename K::Wide* outputs) const {
    for (int output = 0; output < K::outputs; ++output) {
      if constexpr (packed == 1) {
        outputs[output] = totals[output];
      } else {
        outputs[output] = 0;
        for (int lane = 0; lane < packed * K::lanes; ++lane)
          outputs[output][lane % K::lanes] += totals[output][lane];
      }
    }
  }

 private:
  /// The first set of legs has a pass of its own, so that each pass fits the registers.
  static void transform(const Job& job, const typename K::Real* amplitudes, Number* transformed,
                        Count orbit) {
    constexpr int first = K::first_orders, others = group_size / first;
    const Count orbits = job.orbits;
    const auto load = [&](Count row, Count /*place*/, unsigned column) {
      const Amplitude* own = reinterpret_cast<const Amplitude*>(amplitudes + row * K::row_stride) + column;
      // The hardware cannot follow hundreds of rows at once.
      __builtin_prefetch(own + tiles * tile, 0, 2);
      return *own;
    };
    if constexpr (first == 1) {
      pass<1, K::symmetries>(job, transformed, orbit, orbits, load);
    } else {
      for (Count g = 0; g < others; ++g)
        pass<first, 0>(job, transformed, g * first * orbits + orbit, orbits, load);
      for (Count g = 0; others > 1 && g < first; ++g) {
        pass<K::second_orders, K::symmetries>(job, transformed, g * orbits + orbit, first * orbits,
                                              [&](Count /*row*/, Count place, unsigned column) {
                                                return transformed[place + offset_of(column, orbits)];
                                              });
      }
    }
  }

  static FJ_INLINE Count offset_of(unsigned column, Count orbits) {
    return column / tile * orbits * group_size * tile + column % tile;
  }

  template <int orders, int symmetries, class Load>
  static FJ_INLINE void pass(const Job& job, Number* transformed, Count first_row, Count step, Load load) {
    constexpr int size = orders << symmetries;
    const Count orbits = job.orbits;
    Count places[size];
    FJ_UNROLL
    for (int g = 0; g < size; ++g)
      places[g] = tile * (K::first_orders > 1 ? job.places[first_row + g * step] : first_row + g * step);
    FJ_NO_UNROLL
    for (unsigned column = 0; column < tiles * tile; ++column) {
      decltype(load(0, 0, 0)) rows[size];
      FJ_UNROLL
      for (int g = 0; g < size; ++g) rows[g] = load(first_row + g * step, places[g], column);
      FJ_UNROLL
      for (int g = 0; g < size; g += orders) transform_orders(rows + g, orders);
      walsh_hadamard<size, orders>(rows);
      Number* out = transformed + offset_of(column, orbits);
      FJ_UNROLL
      for (int g = 0; g < size; ++g) out[places[g]] = converted<Number>(rows[g]);
    }
  }
};

/// The colour sum where it is straight-line code.
template <class K>
struct CpuColumnSum {
  typename K::Real sums[K::outputs] = {};

  void add(const Job& /*job*/, const Page<K>& page) {
    FJ_NO_UNROLL
    for (const typename K::Real* column = page.amplitudes; column != page.amplitudes + K::columns; ++column)
      K::column_sum(sums, &column);
  }

  void write(typename K::Wide* outputs) const {
    for (int output = 0; output < K::outputs; ++output)
      outputs[output] = converted<typename K::Wide>(sums[output]);
  }
};

}  // namespace feynjit::runtime
