#include "ir/program/tensor.h"

#include <algorithm>
#include <limits>
#include <set>

namespace feynjit {
namespace {

using Indices = std::vector<Tensor::Index>;

Indices free_indices(const Tensor& a, const Tensor& b) {
  Indices indices;
  for (const auto& [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    std::ranges::copy_if(own->indices, std::back_inserter(indices), [other = other](Tensor::Index index) {
      return std::ranges::count(other->indices, index) == 0;
    });
  }
  return indices;
}

/// An entry's position, split into its part of the result's and its values of the summed indices.
struct Placed {
  std::uint64_t free = 0, summed = 0;
  bool negated = false;
  const Complex* value = nullptr;
};

std::vector<Placed> place(const Tensor& tensor, const Indices& free, const Indices& summed) {
  std::vector<Placed> placed;
  for (const auto& [position, value] : tensor.entries) {
    Placed& entry = placed.emplace_back(Placed{.value = &value});
    for (std::size_t k = 0; k < tensor.indices.size(); ++k) {
      const std::uint64_t digit = position >> (2 * k) & 3;
      if (const auto found = std::ranges::find(free, tensor.indices[k]); found != free.end()) {
        entry.free |= digit << (2 * (found - free.begin()));
      } else {
        entry.summed |= digit << (2 * (std::ranges::find(summed, tensor.indices[k]) - summed.begin()));
        entry.negated = entry.negated != (tensor.indices[k].is_vector && digit > 0);
      }
    }
  }
  return placed;
}

/// Calls `visit(position, x, y)` for each product that the contraction adds up.
void for_each_product(const Tensor& a, const Tensor& b, const Indices& free, const auto& visit) {
  const std::vector<Placed> right = place(b, free, a.indices);
  for (const Placed& x : place(a, free, a.indices)) {
    for (const Placed& y : right) {
      if (x.summed == y.summed) visit(x.free | y.free, x.negated ? -*x.value : *x.value, *y.value);
    }
  }
}

Parts parts(const Complex& value) { return {!value.re.is_zero(), !value.im.is_zero()}; }

std::size_t contraction_cost(const Tensor& a, const Tensor& b) {
  constexpr std::size_t avoided = 1000, last_resort = 1000000;
  if (!a.shares_index(b)) return last_resort + a.entries.size() * b.entries.size();
  std::vector<std::uint64_t> real_numbers;
  for_each_product(a, b, free_indices(a, b), [&](std::uint64_t position, const Complex& x, const Complex& y) {
    const Parts product = parts(x).times(parts(y));
    if (product.re) real_numbers.push_back(2 * position);
    if (product.im) real_numbers.push_back(2 * position + 1);
  });
  std::ranges::sort(real_numbers);
  const std::size_t size = std::ranges::unique(real_numbers).begin() - real_numbers.begin();
  const bool too_early =
      (a.contract_last && b.indices.size() > 2) || (b.contract_last && a.indices.size() > 2);
  return size + (too_early ? avoided : 0);
}

}  // namespace

bool Tensor::shares_index(const Tensor& other) const {
  return std::ranges::find_first_of(indices, other.indices) != indices.end();
}

std::size_t Tensor::distinct_values() const {
  std::set<int> ids = {Ref().id};
  for (const auto& [position, value] : entries) ids.insert({value.re.ref.id, value.im.ref.id});
  return ids.size() - 1;
}

void multiply_add(const Tensor& a, const Tensor& b, Tensor& sum) {
  for_each_product(a, b, sum.indices, [&](std::uint64_t position, const Complex& x, const Complex& y) {
    Complex& entry = sum.entries[position];
    entry = multiply_add(x, y, entry);
  });
  std::erase_if(sum.entries, [](const auto& entry) { return entry.second.is_zero(); });
}

Tensor operator*(const Tensor& a, const Tensor& b) {
  Tensor product{.indices = free_indices(a, b), .is_constant = a.is_constant && b.is_constant};
  product.contract_last = product.is_constant && (a.contract_last || b.contract_last);
  multiply_add(a, b, product);
  return product;
}

Tensor operator*(const Complex& factor, Tensor tensor) {
  for (auto& [position, value] : tensor.entries) value = factor * value;
  return tensor;
}

void reduce(std::vector<Tensor>& network, std::size_t count) {
  while (network.size() > count) {
    std::size_t first = 0, second = 1, least = std::numeric_limits<std::size_t>::max();
    for (std::size_t b = 1; b < network.size(); ++b) {
      for (std::size_t a = 0; a < b; ++a) {
        if (const std::size_t cost = contraction_cost(network[a], network[b]); cost < least) {
          std::tie(first, second, least) = std::tuple(a, b, cost);
        }
      }
    }
    network[first] = network[first] * network[second];
    network.erase(network.begin() + static_cast<std::ptrdiff_t>(second));
  }
}

}  // namespace feynjit
