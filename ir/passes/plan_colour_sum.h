#pragma once

#include "ir/diagrams/orders.h"
#include "ir/passes/colour_basis.h"
#include "ir/program/colour_plan.h"

namespace feynjit {

/// Computes the blocks that the symmetries of the flows leave of the colour matrix, which is never formed
/// whole. With `swaps_only` the transform is that of Walsh and Hadamard, and moves no row.
ColourPlan plan_colour_sum(const ColourBasis& basis, int order_classes,
                           const std::vector<SquaredOrder>& outputs, bool swaps_only, bool by_pairs = false);

}  // namespace feynjit
