#include "kernels/emit/correlation_data.h"

#include "kernels/emit/kernel_data.h"

namespace feynjit {

void outline_correlations(const Program& program, const KernelShape& shape, runtime::Tables& tables) {
  if (const auto& plan = program.colour_correlations) {
    runtime::ColourCorrelationTables& own = tables.colour_correlations;
    tables.columns = program.amplitudes.columns;
    tables.row_stride = program.amplitudes.row_stride;
    own.factor = plan->factor;
    own.legs = program.legs;
    own.pairs = plan->pairs;
    own.tiles = plan->rows.size() / gram_tile;
    own.class_count = plan->classes.size();
    own.products_at = take_cells(tables, plan->entries());
    own.sums_at = take_cells(tables, plan->pairs);
  }
  if (const auto& plan = program.spin_correlations) {
    runtime::SpinCorrelationTables& own = tables.spin_correlations;
    own.has_pair_axes = !plan->pair_axes.empty();
    own.legs = program.legs;
    own.states = plan->states;
    own.sums = plan->sums();
    own.rows = program.colour.rows();
    // A GPU's workers would wait for each other after every row.
    own.rows_together = shape.dialect == Dialect::cpp ? 1 : own.rows;
    own.weighted_at = take_cells(tables, std::size_t{own.rows_together} * program.amplitudes.columns);
    own.sums_at = take_cells(tables, 2 * plan->sums());
  }
}

}  // namespace feynjit
