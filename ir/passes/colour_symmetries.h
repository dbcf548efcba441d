#pragma once

#include "ir/passes/colour_basis.h"
#include "ir/program/colour_plan.h"

namespace feynjit {

/// A group, and what it does to a list of flows.
struct FlowSymmetries {
  ColourGroup group;
  std::vector<std::vector<int>> images;  ///< by element, and in that by flow

  /// The first flow of each orbit.
  [[nodiscard]] std::vector<int> representatives() const;
};

/// The relabellings that make the colour sum cheapest, among permutations of legs of one representation and
/// charge conjugation. With `swaps_only` they all commute.
FlowSymmetries find_colour_symmetries(const ColourBasis& basis, bool swaps_only);

}  // namespace feynjit
