#include "service/tools/reweight/frame.h"

#include <cmath>

namespace feynjit::reweight {
namespace {

double spatial_dot(const Momentum& a, const Momentum& b) { return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]; }

}  // namespace

bool boost_to_rest(std::span<Momentum> momenta, std::span<const int> at_rest) {
  constexpr double negligible_speed = 1e-6;
  Momentum sum{};
  for (const int index : at_rest) {
    for (std::size_t mu = 0; mu < 4; ++mu) sum[mu] += momenta[index][mu];
  }
  const double length = std::sqrt(spatial_dot(sum, sum));
  if (sum[0] <= length) return false;
  const double mass = std::sqrt((sum[0] - length) * (sum[0] + length));
  for (Momentum& p : momenta) {
    const double energy = (p[0] * sum[0] - spatial_dot(p, sum)) / mass;
    const double shift = (p[0] + energy) / (sum[0] + mass);
    p = {energy, p[1] - shift * sum[1], p[2] - shift * sum[2], p[3] - shift * sum[3]};
    if (spatial_dot(p, p) < negligible_speed * negligible_speed * energy * energy) p = {energy, 0, 0, 0};
  }
  return true;
}

void boost_to_partonic_frame(std::span<Momentum> momenta, std::size_t incoming,
                             std::span<const int> frame_legs, const EventPlace& place) {
  constexpr std::array beams = {0, 1};
  if (!boost_to_rest(momenta, std::span(beams).first(incoming)))
    throw UserError(place.location(), "event {}: its incoming particles have no rest frame", place.number);
  if (frame_legs.empty()) return;
  if (frame_legs.front() < 0 || frame_legs.back() >= std::ssize(momenta) ||
      !boost_to_rest(momenta, frame_legs)) {
    throw UserError(place.location(), "event {}: it lacks the rest frame that the run card's me_frame names",
                    place.number);
  }
}

}  // namespace feynjit::reweight
