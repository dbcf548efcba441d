// The arithmetic of the colour sum (see ir/program/colour_plan.h), on any device.
#pragma once

#include "ir/program/butterflies.h"

namespace feynjit::runtime {

/// Over runs of `run` values.
template <int size, int run = 1, class Number>
FJ_INLINE void walsh_hadamard(Number* values) {
  FJ_UNROLL
  for (int step = run; step < size; step *= 2) {
    FJ_UNROLL
    for (int k = 0; k < size; ++k) {
      if (k / step % 2 == 0) butterfly(values[k], values[k + step]);
    }
  }
}

/// In place, of `size` numbers that are `distance` apart.
template <int size, class Number, class Distance>
FJ_INLINE void transform_orbit(Number* first, Distance distance) {
  Number rows[size];
  FJ_UNROLL
  for (int g = 0; g < size; ++g) rows[g] = first[g * distance];
  walsh_hadamard<size>(rows);
  FJ_UNROLL
  for (int g = 0; g < size; ++g) first[g * distance] = rows[g];
}

/// A block's triangle is stored in panels of `rows` rows. A panel lists its columns, up to its diagonal.
template <class Entry, int rows>
struct alignas(rows * sizeof(Entry) % 16 == 0 ? 16 : sizeof(Entry)) PanelColumn {
  Entry entry[rows];
};

/// Adds the block's quadratic form for each of `columns` columns of amplitudes. `load(row, column)` gives
/// those.
template <int rows, int columns, class Number, class Entry, class Load>
FJ_INLINE void add_quadratic_forms(Number* totals, const Entry* matrix, unsigned size, Load load) {
  const auto* next = reinterpret_cast<const PanelColumn<Entry, rows>*>(matrix);
  for (unsigned first = 0; first < size; first += rows) {
    Number sums[rows][columns] = {};
    const unsigned end = first + rows < size ? first + rows : size;
    FJ_NO_UNROLL
    for (unsigned j = 0; j < end; ++j) {
      const PanelColumn<Entry, rows> panel = *next++;
      FJ_UNROLL
      for (int column = 0; column < columns; ++column) {
        const Number amplitude = load(j, column);
        FJ_UNROLL
        for (int row = 0; row < rows; ++row) sums[row][column] += panel.entry[row] * amplitude;
      }
    }
    FJ_UNROLL
    for (int row = 0; row < rows; ++row) {
      if (first + row >= size) break;
      FJ_UNROLL
      for (int column = 0; column < columns; ++column)
        totals[column] += sums[row][column] * load(first + row, column);
    }
  }
}

/// The same, summed over the columns.
template <int rows, int columns, class Number, class Entry, class Load>
FJ_INLINE Number quadratic_form(const Entry* matrix, unsigned size, Load load) {
  Number totals[columns] = {};
  add_quadratic_forms<rows, columns>(totals, matrix, size, load);
  FJ_UNROLL
  for (int column = 1; column < columns; ++column) totals[0] += totals[column];
  return totals[0];
}

}  // namespace feynjit::runtime
