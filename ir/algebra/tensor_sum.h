// A Lorentz or colour formula, multiplied out into a sum of products of named tensors.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ir/algebra/number.h"

namespace feynjit {

struct NamedTensor {
  std::string name;
  std::vector<int> indices;  ///< as written; a name in quotes becomes a negative number, and `id` is 0
};

struct TensorProduct {
  Number factor = 1;
  std::vector<Expression> scalars;  ///< factors that are not exact: parameters and irrational numbers
  std::vector<NamedTensor> tensors;
  /// Factors that are no polynomials of their tensors. The indices in each are its own.
  std::vector<Expression> functions;
};

/// Calls to functions for which `is_tensor` holds become tensors. The indices that a power's base sums over
/// are summed inside it, but for a tensor alone: P(-1,1)**2 is a scalar product.
std::vector<TensorProduct> multiply_out(const Expression& formula, const Location& where,
                                        const std::function<bool(const std::string&)>& is_tensor);

}  // namespace feynjit
