#include "ir/model/input_products.h"

#include <algorithm>
#include <iterator>

namespace feynjit {

InputProduct times(const InputProduct& a, const InputProduct& b) {
  InputProduct product;
  std::ranges::merge(a, b, std::back_inserter(product));
  return product;
}

std::size_t column_of(const InputProduct& product, std::size_t inputs) {
  if (product.empty()) return 0;
  const std::size_t first = product.front(), second = product.back();
  return product.size() == 1 ? 1 + first : 1 + inputs + first * inputs - first * (first + 1) / 2 + second;
}

std::string name_of(const InputProduct& product, std::span<const std::string> inputs) {
  std::string name;
  for (const int factor : product) name += (name.empty() ? "" : "*") + inputs[factor];
  return name.empty() ? "1" : name;
}

std::vector<std::string> names_of_terms(std::span<const std::string> inputs) {
  std::vector<std::string> names = {name_of({}, inputs)};
  names.insert(names.end(), inputs.begin(), inputs.end());
  for (int first = 0; first < std::ssize(inputs); ++first) {
    for (int second = first; second < std::ssize(inputs); ++second)
      names.push_back(name_of({first, second}, inputs));
  }
  return names;
}

}  // namespace feynjit
