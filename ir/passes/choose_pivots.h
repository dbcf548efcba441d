// Chooses the branch to factor out of each closing term.
#pragma once

#include <vector>

namespace feynjit {

/// The rest of all terms with the same pivot is summed before the product with it is taken. Costs are in
/// operations for each helicity combination of the whole process.
struct PivotOption {
  int node = 0;
  double rest_cost = 0;     ///< paid by each term
  double product_cost = 0;  ///< shared by the terms that choose this node: the largest counts
};

/// An index into each term's options.
std::vector<int> choose_pivots(const std::vector<std::vector<PivotOption>>& terms);

}  // namespace feynjit
