#include "service/formats/events/kinematics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include <spdlog/spdlog.h>

#include "kernels/runtime/inspection.h"
#include "service/formats/events/table_layout.h"

namespace feynjit {
namespace {

constexpr double tolerance = KinematicCheck::tolerance;

double length_squared(std::span<const double> vector) {
  return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

std::optional<std::string> find_off_shell(std::span<const double> momenta, const ExternalMasses& legs) {
  for (std::size_t leg = 0; leg < legs.masses.size(); ++leg) {
    const double energy = momenta[4 * leg];
    const double mass = legs.masses[leg];
    const double on_shell = std::sqrt(length_squared(momenta.subspan(4 * leg + 1)) + mass * mass);
    if (std::abs(energy - on_shell) > tolerance * on_shell) {
      return fmt::format("particle {} is off shell (E = {:.9g}, but its mass of {:.9g} asks for {:.9g})",
                         leg + 1, energy, std::abs(mass), on_shell);
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_imbalance(std::span<const double> momenta, const ExternalMasses& legs) {
  std::array<double, 4> excess{};
  double energy = 0;
  for (std::size_t leg = 0; leg < legs.masses.size(); ++leg) {
    const double sign = leg < legs.incoming ? -1 : 1;
    for (std::size_t mu = 0; mu < 4; ++mu) excess.at(mu) += sign * momenta[4 * leg + mu];
    if (leg < legs.incoming) energy += std::abs(momenta[4 * leg]);
  }
  for (std::size_t mu = 0; mu < 4; ++mu) {
    if (std::abs(excess.at(mu)) > tolerance * energy) {
      return fmt::format("momentum is not conserved (outgoing minus incoming {} is {:.3g})",
                         component_names.at(mu), excess.at(mu));
    }
  }
  return std::nullopt;
}

bool has_energy_last(std::span<const double> momenta) {
  for (; !momenta.empty(); momenta = momenta.subspan(4)) {
    if (!may_be_energy(momenta[3], {momenta[0], momenta[1], momenta[2]})) return false;
  }
  return true;
}

bool is_finite(double number) { return std::isfinite(number); }

struct Components {
  std::span<const double> momenta;
  double unit = 1;

  double operator()(int leg, int mu) const { return unit * momenta[4 * leg + mu]; }
};

std::optional<int> leg_off_shell(Components p, const ExternalMasses& legs) {
  const double s = runtime::incoming_mass_squared(static_cast<int>(legs.incoming), p);
  for (int leg = 0; leg < std::ssize(legs.masses); ++leg) {
    if (runtime::shell_fault(p, leg, legs.masses[leg], s) > 0) return leg;
  }
  return std::nullopt;
}

std::string explain_imbalance(Components p, const ExternalMasses& legs) {
  std::array<double, 4> missing{};
  for (int mu = 0; mu < 4; ++mu)
    missing.at(mu) =
        runtime::imbalance(static_cast<int>(legs.masses.size()), static_cast<int>(legs.incoming), p, mu);
  return fmt::format(
      "momentum is not conserved: outgoing minus incoming is ({:.4g}); give the incoming particles first, "
      "each "
      "as E px py pz with a positive energy",
      fmt::join(missing, ", "));
}

std::string explain_mass(Components p, int leg, double mass) {
  if (p(leg, 0) < 0)
    return fmt::format("particle {} has a negative energy; make all energies positive", leg + 1);
  const double squared = p(leg, 0) * p(leg, 0) - length_squared(p.momenta.subspan(4 * leg + 1));
  return fmt::format(
      "particle {} is off shell: its momentum has {}, and the parameters give it a mass of {:.6g}; check the "
      "masses and the order of the particles, or set the option allow-off-shell if you mean it",
      leg + 1,
      squared < 0 ? fmt::format("a mass squared of {:.6g}", squared)
                  : fmt::format("a mass of {:.6g}", std::sqrt(squared)),
      std::abs(mass));
}

}  // namespace

std::optional<std::string> explain_momenta(std::span<const double> momenta, const ExternalMasses& legs,
                                           bool allows_off_shell) {
  FJ_CHECK(momenta.size() == 4 * legs.masses.size());
  const Components p{momenta};
  if (runtime::balance_fault(static_cast<int>(legs.masses.size()), static_cast<int>(legs.incoming), p) > 0)
    return explain_imbalance(p, legs);
  const std::optional<int> leg = allows_off_shell ? std::nullopt : leg_off_shell(p, legs);
  if (!leg) return std::nullopt;
  if (has_energy_last(momenta))
    return "the momenta look like px py pz E, but are read as E px py pz; put the energy first";
  constexpr double mev = 1e-3;
  if (legs.masses[*leg] != 0 && !leg_off_shell({momenta, mev}, legs))
    return "the momenta look like MeV, but are read as GeV; divide them by 1000";
  return explain_mass(p, *leg, legs.masses[*leg]);
}

bool may_be_energy(double number, const std::array<double, 3>& momentum) {
  constexpr double rounding = 1e-3;
  return number > 0 && number >= (1 - rounding) * std::sqrt(length_squared(momentum));
}

void require_finite(std::span<const double> momenta, const EventPlace& place) {
  const auto found = std::ranges::find_if_not(momenta, is_finite);
  if (found == momenta.end()) return;
  const auto slot = static_cast<std::size_t>(found - momenta.begin());
  throw UserError(place.location(), "event {}: {} is {}, and momenta must be finite", place.number,
                  momentum_name(slot), *found);
}

void KinematicCheck::inspect(std::span<const double> momenta, const ExternalMasses& legs,
                             const EventPlace& place) {
  FJ_CHECK(momenta.size() == 4 * legs.masses.size());
  if (!std::ranges::all_of(momenta, is_finite)) return;
  const bool is_suspect = has_energy_last(momenta);
  if (has_warned_ && !is_suspect) return;
  auto fault = find_off_shell(momenta, legs);
  if (!fault) fault = find_imbalance(momenta, legs);
  // A decay that flies fast along z is suspect too, but sound as it stands.
  if (!fault) return;
  if (is_suspect) {
    throw UserError(
        place.location(),
        "event {}: the momenta look like px py pz E, but are read as E px py pz; put the energy first{}",
        place.number,
        place.file.empty() ? "" : ", or name the columns in a header as they stand (px1 py1 pz1 E1 ...)");
  }
  has_warned_ = true;
  spdlog::warn("{}event {}: {}; it is evaluated as given, and later such events are not reported",
               place.location().prefix(), place.number, *fault);
}

}  // namespace feynjit
