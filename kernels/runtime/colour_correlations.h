// <Ti.Tj> from a page's amplitudes: see ir/program/correlation_plan.h. It runs on any device, and for the
// interpreter on the host.
#pragma once

#include "kernels/runtime/page_cells.h"

namespace feynjit::runtime {

template <class K>
struct ColourCorrelator {
  using Real = typename K::Real;
  using Doubles = typename K::Doubles;
  static constexpr int tile_entries = gram_tile * gram_tile;
  PageCells<K> page;
  const Job& job = page.job;
  const ColourCorrelationTables& plan = job.colour_correlations;

  /// Before the colour sum, which may transform the amplitudes in their place.
  FJ_INLINE void run(const Doubles& factor) const {
    if (job.out.colour_correlated.data == nullptr) return;
    page.for_each(plan.tiles, plan.tiles, [&](unsigned top, unsigned left) {
      if (left <= top) multiply_rows(top, left);
    });
    page.for_each(1, plan.pairs, [&](unsigned, unsigned pair) { weigh_products(pair); });
    const Doubles scale = factor * plan.factor;
    page.for_each(1, plan.legs, [&](unsigned, unsigned leg) { write_row(leg, scale); });
  }

 private:
  FJ_INLINE void multiply_rows(unsigned top, unsigned left) const {
    Real sums[tile_entries] = {};
    for (unsigned k = 0; k < plan.class_count; ++k) {
      const Real *upper[gram_tile], *lower[gram_tile];
      FJ_UNROLL
      for (int i = 0; i < gram_tile; ++i) {
        upper[i] = &page.amplitude(plan.rows[top * gram_tile + i] + plan.classes[k].first, 0);
        lower[i] = &page.amplitude(plan.rows[left * gram_tile + i] + plan.classes[k].second, 0);
      }
      const Count end = Count{job.columns} * K::cell;
      FJ_NO_UNROLL
      for (Count column = 0; column < end; column += K::cell) {
        FJ_UNROLL
        for (int i = 0; i < tile_entries; ++i)
          sums[i] += upper[i / gram_tile][column] * lower[i % gram_tile][column];
      }
    }
    const Count first = plan.products_at + Count{top * (top + 1) / 2 + left} * tile_entries;
    FJ_UNROLL
    for (int i = 0; i < tile_entries; ++i) page.cell(first + i) = sums[i];
  }

  FJ_INLINE void weigh_products(unsigned pair) const {
    const Count entries = Count{plan.tiles * (plan.tiles + 1) / 2} * tile_entries;
    const double* const weights = plan.weights + pair * entries;
    Real sums[tile_entries] = {};
    FJ_NO_UNROLL
    for (Count first = 0; first < entries; first += tile_entries) {
      FJ_UNROLL
      for (int i = 0; i < tile_entries; ++i)
        sums[i] +=
            static_cast<typename K::Scalar>(weights[first + i]) * page.cell(plan.products_at + first + i);
    }
    FJ_UNROLL
    for (int i = 1; i < tile_entries; ++i) sums[0] += sums[i];
    page.cell(plan.sums_at + pair) = sums[0];
  }

  /// Colour is conserved, so the row adds up to zero.
  FJ_INLINE void write_row(unsigned leg, const Doubles& scale) const {
    Doubles own{};
    for (unsigned other = 0; other < plan.legs; ++other) {
      const int pair = plan.pair_of_legs[leg * plan.legs + other];
      const Doubles value = scale * (pair >= 0 ? page.in_doubles(plan.sums_at + pair) : Doubles(0));
      page.write(job.out.colour_correlated, leg * plan.legs + other, value);
      own -= value;
    }
    page.write(job.out.colour_correlated, leg * plan.legs + leg, own);
  }
};

}  // namespace feynjit::runtime
