// The sum over helicities as MadEvent's Fortran makes it, where that is not the plain one: with polarised
// beams, and for an interference term, whose parts may be negative.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace feynjit::madevent {

class HelicitySum {
 public:
  struct Outcome {
    double value = 0;           ///< the sum of the parts' sizes, with the sign of the picked one
    std::int32_t helicity = 0;  ///< from 1; 0 if all parts vanish
  };

  /// `helicities` is [combination][leg].
  HelicitySum(const std::vector<std::int32_t>& helicities, std::size_t legs,
              std::array<double, 2> polarisation);

  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  /// `parts` are those of the unpolarised value.
  [[nodiscard]] Outcome operator()(std::span<const double> parts, double random) const;

 private:
  std::vector<double> weights_;
};

}  // namespace feynjit::madevent
