#pragma once

#include "ir/algebra/colour.h"
#include "ir/diagrams/orders.h"
#include "ir/program/colour_plan.h"

namespace feynjit {

/// Computes the blocks that the symmetries of the flows leave of the colour matrix, which is never formed
/// whole. With `swaps_only` the transform is that of Walsh and Hadamard, and moves no row.
ColourPlan plan_colour_sum(const std::vector<ColourFlow>& flows, Representations legs, int order_classes,
                           const std::vector<SquaredOrder>& outputs, bool swaps_only);

}  // namespace feynjit
