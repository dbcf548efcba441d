#include "tests/engine/properties/tensor.h"

#include <cmath>

namespace feynjit::testing::plain {
namespace {

/// For each choice of the `over` indices, what it adds to the place of an entry of `tensor`.
std::vector<std::size_t> offsets(const Tensor& tensor, const std::vector<Tensor::Index>& over) {
  std::vector<std::size_t> all = {0};
  for (const auto [label, range] : over) {
    std::size_t stride = 0;
    for (const Tensor::Index own : tensor.indices) stride = own.label == label ? 1 : stride * own.range;
    std::vector<std::size_t> longer;
    for (const std::size_t start : all) {
      for (int k = 0; k < range; ++k) longer.push_back(start + k * stride);
    }
    all = std::move(longer);
  }
  return all;
}

Tensor table(const std::vector<int>& ranges, std::vector<Complex> entries) {
  Tensor tensor{{}, std::move(entries)};
  for (const int range : ranges) tensor.indices.push_back({static_cast<int>(tensor.indices.size()), range});
  return tensor;
}

/// Half the Gell-Mann matrices.
Tensor generators() {
  const double r = 1 / std::sqrt(3.);
  return 0.5 * table({8, 3, 3}, {0, 1,  0,  1, 0,  0,  0, 0, 0,  //
                                 0, -i, 0,  i, 0,  0,  0, 0, 0,  //
                                 1, 0,  0,  0, -1, 0,  0, 0, 0,  //
                                 0, 0,  1,  0, 0,  0,  1, 0, 0,  //
                                 0, 0,  -i, 0, 0,  0,  i, 0, 0,  //
                                 0, 0,  0,  0, 0,  1,  0, 1, 0,  //
                                 0, 0,  0,  0, 0,  -i, 0, i, 0,  //
                                 r, 0,  0,  0, r,  0,  0, 0, -2 * r});
}

/// In Dirac's own representation.
Tensor gamma_matrices() {
  return table({4, 4, 4}, {1, 0, 0, 0, 0, 1, 0,  0,  0,  0,  -1, 0, 0,  0, 0, -1,  //
                           0, 0, 0, i, 0, 0, i,  0,  0,  -i, 0,  0, -i, 0, 0, 0,   //
                           0, 0, 0, 1, 0, 0, -1, 0,  0,  -1, 0,  0, 1,  0, 0, 0,   //
                           0, 0, i, 0, 0, 0, 0,  -i, -i, 0,  0,  0, 0,  i, 0, 0});
}

std::map<std::string, Tensor> make_constants() {
  const Tensor t = generators();
  const Tensor forwards = t({0, 3, 4}) * t({1, 4, 5}) * t({2, 5, 3});
  const Tensor backwards = t({0, 3, 4}) * t({2, 4, 5}) * t({1, 5, 3});
  const Tensor epsilon = table({3, 3, 3}, {0, 0, 0,  0,  0, 1, 0, -1, 0,  //
                                           0, 0, -1, 0,  0, 0, 1, 0,  0,  //
                                           0, 1, 0,  -1, 0, 0, 0, 0,  0});
  const Tensor gamma5 = table({4, 4}, {0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0});
  return {{"T", t},
          {"f", -2. * i * (forwards + -1. * backwards)},
          {"d", 2. * (forwards + backwards)},
          {"Epsilon", epsilon},
          {"EpsilonBar", epsilon},
          {"Metric", unit(4)},
          {"Gamma", gamma_matrices()},
          {"Gamma5", gamma5},
          {"ProjM", 0.5 * (unit(4) + -1. * gamma5)},
          {"ProjP", 0.5 * (unit(4) + gamma5)},
          {"C", table({4, 4}, {0, 0, 0, -1, 0, 0, 1, 0, 0, -1, 0, 0, 1, 0, 0, 0})}};
}

}  // namespace

Tensor Tensor::operator()(const std::vector<int>& labels) const {
  Tensor tensor = *this;
  for (std::size_t k = 0; k < indices.size(); ++k) tensor.indices[k].label = labels.at(k);
  return tensor;
}

Tensor Tensor::renamed(int from, int to) const {
  Tensor tensor = *this;
  for (Index& index : tensor.indices) index.label = index.label == from ? to : index.label;
  return tensor;
}

Tensor operator*(const Tensor& a, const Tensor& b) {
  std::map<int, int> ranges;
  std::vector<Tensor::Index> summed;
  for (const Tensor* factor : {&a, &b}) {
    for (const Tensor::Index index : factor->indices) {
      if (ranges.emplace(index.label, index.range).second) continue;
      ranges.erase(index.label);
      summed.push_back(index);
    }
  }
  Tensor product{{}, {}};
  for (const auto& [label, range] : ranges) product.indices.push_back({label, range});
  const auto open_a = offsets(a, product.indices), open_b = offsets(b, product.indices);
  const auto summed_a = offsets(a, summed), summed_b = offsets(b, summed);
  for (std::size_t place = 0; place < open_a.size(); ++place) {
    Complex& sum = product.entries.emplace_back();
    for (std::size_t k = 0; k < summed_a.size(); ++k)
      sum += a.entries[open_a[place] + summed_a[k]] * b.entries[open_b[place] + summed_b[k]];
  }
  return product;
}

Tensor operator*(Complex factor, Tensor tensor) {
  for (Complex& entry : tensor.entries) entry *= factor;
  return tensor;
}

Tensor operator+(Tensor a, const Tensor& b) {
  for (std::size_t k = 0; k < a.entries.size(); ++k) a.entries[k] += b.entries.at(k);
  return a;
}

Tensor vector(const FourVector& p) { return table({4}, {p[0], i * p[1], i * p[2], i * p[3]}); }

Tensor unit(int range) {
  std::vector<Complex> entries(range * range);
  for (int k = 0; k < range; ++k) entries[k * (range + 1)] = 1;
  return table({range, range}, std::move(entries));
}

const Tensor& constant(const std::string& name) {
  static const std::map<std::string, Tensor> constants = make_constants();
  return constants.at(name);
}

}  // namespace feynjit::testing::plain
