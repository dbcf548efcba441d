// The additive quantum numbers that a model's vertices conserve: charge, baryon number, each flavour.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/model/model.h"

namespace feynjit {

/// They are found from the vertices alone, and hashed into one number that is additive too.
class ConservedNumbers {
 public:
  using Sum = std::uint32_t;

  explicit ConservedNumbers(const Model& model);

  /// Two sets of particles whose sums differ are joined by no diagram.
  [[nodiscard]] Sum add(Sum sum, int particle) const;

 private:
  std::vector<Sum> of_particles_;
};

}  // namespace feynjit
