// The constant tensors of Lorentz structures, in the chiral basis with the left-handed components first.
#pragma once

#include <vector>

#include "ir/algebra/lorentz.h"

namespace feynjit {

/// An entry that is not zero. Its position has two bits for each index, the first index lowest.
struct ExactEntry {
  std::uint32_t position = 0;
  Number value;
};
using ExactTensor = std::vector<ExactEntry>;

/// With MadGraph's conventions: epsilon^0123 = -1, and Sigma is i/4 [gamma, gamma]. Not for a momentum.
const ExactTensor& exact_tensor(Factor::Kind kind);

/// gamma^mu is the sum over k of light_cone_weights(mu, k) light_cone_gammas(k). Each of these matrices has
/// two entries in place of four, and no two share one, so no product of spinor components is needed twice.
const ExactTensor& light_cone_weights();
const ExactTensor& light_cone_gammas();

}  // namespace feynjit
