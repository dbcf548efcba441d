#pragma once

#include "ir/algebra/colour.h"
#include "ir/diagrams/orders.h"
#include "ir/program/colour_plan.h"

namespace feynjit {

/// Finds commuting symmetries of the flows among swaps of two legs of one representation and charge
/// conjugation, and computes the blocks that they leave. The whole matrix is never formed.
ColourPlan plan_colour_sum(const std::vector<ColourFlow>& flows, Representations legs, int order_classes,
                           const std::vector<SquaredOrder>& outputs);

}  // namespace feynjit
