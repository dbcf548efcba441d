// Sparse tensors of values in code, and the contraction of networks of them.
#pragma once

#include <map>

#include "ir/program/builder.h"

namespace feynjit {

struct Tensor {
  struct Index {
    int name = 0;
    bool is_vector = false;  ///< summed with the metric
    bool operator==(const Index&) const = default;
  };
  std::vector<Index> indices;                ///< each runs over four values
  std::map<std::uint64_t, Complex> entries;  ///< by position: two bits for each index, the first lowest
  bool contract_last = false;                ///< best kept apart from tensors of high rank
  bool is_constant = false;

  [[nodiscard]] bool shares_index(const Tensor& other) const;
  /// The distinct real numbers in it, apart from signs.
  [[nodiscard]] std::size_t distinct_values() const;
  bool operator==(const Tensor&) const = default;
};

/// Adds the product of `a` and `b`, summed over their common indices, to `sum`, which has the others.
void multiply_add(const Tensor& a, const Tensor& b, Tensor& sum);
Tensor operator*(const Tensor& a, const Tensor& b);
Tensor operator*(const Complex& factor, Tensor tensor);

/// Contracts pairs, the one with the smallest result first, until at most `count` tensors are left.
void reduce(std::vector<Tensor>& network, std::size_t count);

}  // namespace feynjit
