#include "ir/program/dirac.h"

#include <functional>
#include <set>

#include "ir/algebra/legs.h"

namespace feynjit {
namespace {

using DiracIndices = std::array<int, 4>;

ExactTensor tabulate(int rank, const std::function<Number(const DiracIndices&)>& entry) {
  ExactTensor tensor;
  for (int position = 0; position < 1 << (2 * rank); ++position) {
    const Number value = entry({position & 3, position >> 2 & 3, position >> 4 & 3, position >> 6});
    if (!value.is_zero()) tensor.push_back({static_cast<std::uint32_t>(position), value});
  }
  return tensor;
}

Number pauli(int mu, int row, int column) {
  if ((mu == 0 || mu == 3) != (row == column)) return 0;
  if (mu == 2) return row == 0 ? -Number::i() : Number::i();
  return mu == 3 && row == 1 ? -1 : 1;
}

Number gamma(int mu, int row, int column) {
  if (row / 2 == column / 2) return 0;
  return pauli(mu, row % 2, column % 2) * (mu > 0 && row >= 2 ? -1 : 1);
}

Number sigma(const DiracIndices& k) {
  Number commutator;
  for (int inner = 0; inner < 4; ++inner) {
    commutator = commutator + gamma(k[0], k[2], inner) * gamma(k[1], inner, k[3]) -
                 gamma(k[1], k[2], inner) * gamma(k[0], inner, k[3]);
  }
  return Number::i() / 4 * commutator;
}

ExactTensor diagonal(const DiracIndices& entries) {
  return tabulate(2, [&](const DiracIndices& k) { return k[0] == k[1] ? entries[k[0]] : 0; });
}

Number light_cone_weight(int mu, int k) {
  if ((mu == 0 || mu == 3) != (k < 2)) return 0;
  const Number sign = mu >= 2 && k % 2 == 1 ? -1 : 1;
  return mu == 2 ? -Number::i() * sign : sign;
}

}  // namespace

const ExactTensor& exact_tensor(Factor::Kind kind) {
  // In the order of Factor::Kind.
  static const std::vector<ExactTensor> tensors = {
      diagonal({1, -1, -1, -1}),
      tabulate(4,
               [](const DiracIndices& k) {
                 return std::set(k.begin(), k.end()).size() == 4 ? -sorting_sign(k) : 0;
               }),
      tabulate(3, [](const DiracIndices& k) { return gamma(k[0], k[1], k[2]); }),
      tabulate(4, sigma),
      diagonal({-1, -1, 1, 1}),
      diagonal({1, 1, 0, 0}),
      diagonal({0, 0, 1, 1}),
      diagonal({1, 1, 1, 1}),
      tabulate(
          2, [](const DiracIndices& k) { return (k[0] ^ k[1]) == 1 ? DiracIndices{-1, 1, 1, -1}[k[0]] : 0; }),
  };
  return tensors.at(static_cast<std::size_t>(kind));
}

const ExactTensor& light_cone_weights() {
  static const ExactTensor weights =
      tabulate(2, [](const DiracIndices& k) { return light_cone_weight(k[0], k[1]); });
  return weights;
}

const ExactTensor& light_cone_gammas() {
  // The weights are a unitary matrix times the root of two.
  static const ExactTensor gammas = tabulate(3, [](const DiracIndices& k) {
    Number sum;
    for (int mu = 0; mu < 4; ++mu)
      sum = sum + light_cone_weight(mu, k[0]).conjugate() * gamma(mu, k[1], k[2]);
    return sum / 2;
  });
  return gammas;
}

}  // namespace feynjit
