// The part of a kernel's tables that the correlations read.
#pragma once

#include "kernels/emit/kernel_shape.h"

namespace feynjit {

/// Fills in the sizes, and adds their cells to the page.
void outline_correlations(const Program& program, const KernelShape& shape, runtime::Tables& tables);

/// As point_at_tables.
void point_at_correlations(runtime::Tables& tables, const Program& program, const auto& place) {
  if (const auto& plan = program.colour_correlations) {
    runtime::ColourCorrelationTables& own = tables.colour_correlations;
    own.rows = place(plan->rows);
    own.classes = place(plan->classes);
    own.pair_of_legs = place(plan->pair_of_legs);
    own.weights = place(plan->weights);
  }
  if (const auto& plan = program.spin_correlations) {
    runtime::SpinCorrelationTables& own = tables.spin_correlations;
    own.row_starts = place(plan->row_starts);
    own.other_rows = place(plan->other_rows);
    own.matrix = place(plan->matrix);
    own.sum_starts = place(plan->sum_starts);
    own.columns = place(plan->columns);
    own.tensors = place(plan->tensors);
    own.pair_axes = place(plan->pair_axes);
  }
}

}  // namespace feynjit
