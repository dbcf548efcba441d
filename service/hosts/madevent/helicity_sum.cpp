#include "service/hosts/madevent/helicity_sum.h"

#include <cmath>

namespace feynjit::madevent {

HelicitySum::HelicitySum(const std::vector<std::int32_t>& helicities, std::size_t legs,
                         std::array<double, 2> polarisation)
    : weights_(helicities.size() / legs, 1) {
  for (std::size_t row = 0; row < size(); ++row) {
    for (std::size_t beam = 0; beam < polarisation.size(); ++beam) {
      const double degree = std::abs(polarisation[beam]);
      const int favoured = polarisation[beam] < 0 ? -1 : 1;
      weights_[row] *= helicities[row * legs + beam] == favoured ? 1 + degree : 1 - degree;
    }
  }
}

HelicitySum::Outcome HelicitySum::operator()(std::span<const double> parts, double random) const {
  double total = 0;
  for (std::size_t row = 0; row < size(); ++row) total += weights_[row] * std::abs(parts[row]);
  Outcome outcome{.value = total};
  double sum = 0;
  for (std::size_t row = 0; row < size() && sum <= random * total; ++row) {
    const double part = weights_[row] * parts[row];
    if (part == 0) continue;
    sum += std::abs(part);
    outcome = {std::copysign(total, part), static_cast<std::int32_t>(row + 1)};
  }
  return outcome;
}

}  // namespace feynjit::madevent
