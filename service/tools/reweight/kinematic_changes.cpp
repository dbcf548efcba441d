#include "service/tools/reweight/kinematic_changes.h"

#include <cmath>
#include <optional>
#include <vector>

#include <fmt/format.h>

namespace feynjit::reweight {
namespace {

double size_of(std::optional<int> parameter, const std::vector<ParameterInfo>& values) {
  return parameter ? std::abs(values[*parameter].value.real()) : 0;
}

/// MadGraph too compares four digits, so that a card with a rounded mass is no change. An `Auto` width,
/// which has no number yet, is one.
bool differ(double before, double after) { return !(std::abs(after - before) <= 1e-4 * before); }

}  // namespace

KinematicChanges::KinematicChanges(const Parameters& before, const Parameters& after,
                                   double small_width_treatment) {
  const std::vector<ParameterInfo> old_values = before.list(), new_values = after.list();
  for (const Particle& particle : before.model().particles) {
    const auto index = after.model().find_pdg(particle.pdg);
    if (!index) continue;
    const Particle& now = after.model().particles[*index];
    const double mass = size_of(particle.mass, old_values), new_mass = size_of(now.mass, new_values);
    if (std::isfinite(mass + new_mass) && differ(mass, new_mass)) {
      external[particle.pdg] = fmt::format(
          "changes the mass of the external {} from {:.7g} to {:.7g}, and no weight can put the events' "
          "momenta "
          "on the new mass shell; keep that mass, or generate events with the new one",
          particle.name, mass, new_mass);
    }
    const double width = size_of(particle.width, old_values), used_width = small_width_treatment * mass;
    if (width > 0 && width < used_width &&
        (differ(width, size_of(now.width, new_values)) || std::abs(new_mass - mass) > width)) {
      resonance[particle.pdg] = fmt::format(
          "changes the mass or the width of the resonance {}, but MadEvent drew its peak with a width of "
          "{:.3g} "
          "in place of {:.3g}; keep both, or generate events with a lower small_width_treatment",
          particle.name, used_width, width);
    }
  }
}

const std::string* KinematicChanges::obstacle(const lhe::Event& event) const {
  if (external.empty() && resonance.empty()) return nullptr;
  for (const lhe::Entry& entry : event.entries) {
    const std::map<int, std::string>& reasons = entry.is_external() ? external : resonance;
    if (const auto found = reasons.find(entry.pdg); found != reasons.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace feynjit::reweight
