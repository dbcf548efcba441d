#include "service/formats/events/kinematics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "kernels/runtime/inspection.h"
#include "service/formats/events/table_layout.h"

namespace feynjit {
namespace {

double length_squared(std::span<const double> vector) {
  return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

bool has_energy_last(std::span<const double> momenta) {
  // Particles that fly fast along z fit both orders.
  if (may_be_energy(momenta[0], {momenta[1], momenta[2], momenta[3]})) return false;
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

bool has_mass(Components p, const ExternalMasses& legs, int leg, double mass) {
  const int incoming = static_cast<int>(legs.incoming);
  const double s = runtime::incoming_mass_squared(incoming, p);
  const double tolerance = runtime::shell_tolerance(static_cast<int>(legs.masses.size()), incoming, p, s);
  return runtime::shell_fault(p, leg, mass, s, tolerance) <= 0;
}

std::optional<int> leg_off_shell(Components p, const ExternalMasses& legs) {
  for (int leg = 0; leg < std::ssize(legs.masses); ++leg) {
    if (!has_mass(p, legs, leg, legs.masses[leg])) return leg;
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
      "each as E px py pz with a positive energy",
      fmt::join(missing, ", "));
}

/// A later leg that is off shell too, and where each of the two has the mass of the other.
std::optional<int> swapped_with(Components p, const ExternalMasses& legs, int leg) {
  const auto fits = [&](int momentum, int mass) { return has_mass(p, legs, momentum, legs.masses[mass]); };
  for (int other = leg + 1; other < std::ssize(legs.masses); ++other) {
    if (!fits(other, other) && fits(leg, other) && fits(other, leg)) return other;
  }
  return std::nullopt;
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
  const bool is_balanced =
      runtime::balance_fault(static_cast<int>(legs.masses.size()), static_cast<int>(legs.incoming), p) <= 0;
  const std::optional<int> leg = leg_off_shell(p, legs);
  if (is_balanced && (allows_off_shell || !leg)) return std::nullopt;
  if (has_energy_last(momenta))
    return "the momenta look like px py pz E, but are read as E px py pz; put the energy first";
  if (!is_balanced || !leg) return explain_imbalance(p, legs);
  constexpr double mev = 1e-3;
  if (legs.masses[*leg] != 0 && !leg_off_shell({momenta, mev}, legs))
    return "the momenta look like MeV, but are read as GeV; divide them by 1000";
  if (const std::optional<int> other = swapped_with(p, legs, *leg)) {
    return fmt::format(
        "particles {} and {} look swapped, since each has the other's mass; give them in the order of the "
        "subprocess",
        *leg + 1, *other + 1);
  }
  return explain_mass(p, *leg, legs.masses[*leg]);
}

bool may_be_energy(double number, const std::array<double, 3>& momentum) {
  constexpr double rounding = 1e-3;
  return number > 0 && number >= (1 - rounding) * std::sqrt(length_squared(momentum));
}

bool are_all_massless(std::span<const double> momenta) {
  for (; !momenta.empty(); momenta = momenta.subspan(4)) {
    const double length = std::sqrt(length_squared(momenta.subspan(1)));
    if (!(std::abs(momenta[0] - length) <= 1e-9 * length)) return false;
  }
  return true;
}

std::optional<std::string> explain_not_finite(std::span<const double> momenta) {
  const auto found = std::ranges::find_if_not(momenta, is_finite);
  if (found == momenta.end()) return std::nullopt;
  const auto slot = static_cast<std::size_t>(found - momenta.begin());
  return fmt::format("{} is {}, and momenta must be finite", momentum_name(slot), *found);
}

}  // namespace feynjit
