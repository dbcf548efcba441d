#include "ir/model/model.h"

#include <algorithm>

#include "ir/support/text.h"

namespace feynjit {

std::optional<int> Model::find_particle(std::string_view particle_name) const {
  const std::string wanted = case_sensitive ? std::string(particle_name) : lower_case(particle_name);
  const auto found = std::ranges::find(particles, wanted, &Particle::name);
  return found == particles.end() ? std::nullopt : std::optional(static_cast<int>(found - particles.begin()));
}

std::optional<int> Model::find_pdg(int pdg) const {
  const auto found = std::ranges::find(particles, pdg, &Particle::pdg);
  return found == particles.end() ? std::nullopt : std::optional(static_cast<int>(found - particles.begin()));
}

}  // namespace feynjit
