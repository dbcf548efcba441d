// The plans of ir/program/correlation_plan.h in a job, with their cells in a page. The host includes this
// too.
#pragma once

#include "ir/program/correlation_records.h"
#include "kernels/runtime/portability.h"

namespace feynjit::runtime {

struct ColourCorrelationTables {
  const unsigned* rows;
  const IndexPair* classes;
  const int* pair_of_legs;
  const double* weights;
  double factor;
  unsigned legs, pairs, tiles, class_count;
  unsigned long long products_at, sums_at;

  FJ_EQUALITY(ColourCorrelationTables)
};

struct SpinCorrelationTables {
  const unsigned *row_starts, *other_rows;
  const double* matrix;
  const unsigned* sum_starts;
  const IndexPair* columns;
  const TensorLeg* tensors;
  const PairAxes* pair_axes;
  bool has_pair_axes;
  unsigned legs, states, sums, rows;
  unsigned rows_together;  ///< of the colour matrix times the amplitudes, which lie at `weighted_at`
  unsigned long long weighted_at, sums_at;

  FJ_EQUALITY(SpinCorrelationTables)
};

}  // namespace feynjit::runtime
