#include "service/engine/precision_warning.h"

#include <algorithm>
#include <cmath>

#include <spdlog/spdlog.h>

#include "ir/program/program.h"

namespace feynjit {

bool warn_of_single_precision(const SubprocessInfo& subprocess, const Model& model,
                              std::span<const double> slots, Precision precision) {
  if (!has_single(precision)) return false;
  // Two such factors, squared, reach the end of the range.
  constexpr double tiny = 1e-9;
  if (std::ranges::any_of(slots, [](double slot) { return slot != 0 && std::abs(slot) < tiny; })) {
    spdlog::warn(
        "{} has a coupling below {}; a value that rests on it can underflow in single precision, which a "
        "rescue mends",
        subprocess.name, tiny);
    return true;
  }
  const auto has_longitudinal_state = [&](int particle) {
    return vector_indices(model.particles[particle].spin) > 0 && model.particles[particle].mass;
  };
  const auto count = std::ranges::count_if(subprocess.incoming, has_longitudinal_state) +
                     std::ranges::count_if(subprocess.outgoing, has_longitudinal_state);
  if (precision != Precision::fp32 || count < 2) return false;
  spdlog::warn(
      "the diagrams of {} can cancel by more than float resolves, at energies far above its bosons' masses; "
      "a rescue, or mixed precision, is safe from that",
      subprocess.name);
  return true;
}

}  // namespace feynjit
