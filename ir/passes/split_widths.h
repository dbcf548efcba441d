// Parity in spite of a width.
#pragma once

#include <optional>

#include "ir/program/currents.h"

namespace feynjit {

/// Where no diagram has two complex denominators, an amplitude is E + i O, in which E has the real part of
/// each inverse denominator, and O has the imaginary part and only the diagrams that have one.
class WidthSplit {
 public:
  /// Adds the currents of E and O.
  explicit WidthSplit(Currents& currents);

  [[nodiscard]] bool has_widths() const { return has_widths_; }
  /// False if a diagram has two complex denominators. The parts are then not valid.
  [[nodiscard]] bool is_linear() const { return is_linear_; }
  [[nodiscard]] std::vector<Product> even(std::vector<Product> products) const;
  [[nodiscard]] std::vector<Product> odd(const std::vector<Product>& products) const;

 private:
  struct Halves {
    int even = 0;
    std::optional<int> odd;
  };

  Halves split(Currents& currents, int id);

  std::vector<Halves> halves_;    // by current
  std::vector<bool> is_complex_;  // by line
  bool has_widths_ = false, is_linear_ = true;
};

}  // namespace feynjit
