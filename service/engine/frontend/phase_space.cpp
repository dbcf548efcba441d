#include "service/engine/frontend/phase_space.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace feynjit {

double usual_energy(const Process& process, std::size_t subprocess) {
  constexpr double least = 1000;
  const auto [incoming, masses] = external_masses(process, subprocess);
  const auto outgoing = masses.begin() + static_cast<std::ptrdiff_t>(incoming);
  const double threshold =
      std::max(std::accumulate(masses.begin(), outgoing, 0.0), std::accumulate(outgoing, masses.end(), 0.0));
  return std::max(least, 2 * threshold);
}

}  // namespace feynjit
