// The terms of a polynomial of second degree in some inputs of a model, and their order.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace feynjit {

/// Its factors, by their places among the chosen inputs. They ascend.
using InputProduct = std::vector<int>;

constexpr std::size_t highest_degree = 2;

InputProduct times(const InputProduct& a, const InputProduct& b);

/// Its place among 1, each input, and each product of two, whose first factor changes slowest.
std::size_t column_of(const InputProduct& product, std::size_t inputs);

/// Such as "1", "cG" or "cG*ctGRe".
std::string name_of(const InputProduct& product, std::span<const std::string> inputs);
/// That of each column.
std::vector<std::string> names_of_terms(std::span<const std::string> inputs);

}  // namespace feynjit
