#include "service/engine/widths/rough_rates.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "service/engine/widths/decay_integrals.h"

namespace feynjit::widths {
namespace {

/// The momentum at which the energies of all products add up to `mass`.
double common_momentum(double mass, std::span<const double> products) {
  if (products.size() == 2) return breakup_momentum(mass, products[0], products[1]);
  const double excess = mass - std::accumulate(products.begin(), products.end(), 0.);
  if (excess <= 0) return 0;
  // Newton's steps, from the momentum that the lightest would have alone.
  double momentum = std::sqrt(excess * (excess + 2 * *std::ranges::min_element(products)));
  for (int step = 0; step < 3; ++step) {
    double kinetic = 0, slope = 0;
    for (const double product : products) {
      const double energy = std::sqrt(product * product + momentum * momentum);
      kinetic += momentum * momentum / (energy + product);
      slope += momentum / energy;
    }
    momentum -= (kinetic - excess) / slope;
  }
  return momentum;
}

/// Exact for two products, and for any number of massless ones.
double rough_volume(double mass, std::span<const double> products, double momentum) {
  constexpr double pi = std::numbers::pi;
  const auto count = static_cast<double>(products.size());
  if (products.size() == 2) return momentum / (4 * pi * mass);
  double volume = 1 / (8 * pi), excess = mass;
  for (int k = 1; k < count - 1; ++k) volume *= mass * mass / (16 * pi * pi * k * (k + 1));
  const double even_share = mass / count;
  for (const double product : products) {
    volume *= std::pow(momentum, 3) / (std::hypot(product, momentum) * even_share * even_share);
    excess -= product;
  }
  return volume * std::pow(even_share / momentum, 3) * mass / excess;
}

/// The squared state of a leg, for each of its spins.
double size_of_state(const Particle& particle, double mass, double momentum) {
  double size = particle.is_fermion() ? 2 * std::sqrt(mass * mass + momentum * momentum) : 1;
  if (!particle.mass || mass == 0) return size;
  for (int index = vector_indices(particle.spin); index > 0; --index)
    size *= 1 + momentum * momentum / (3 * mass * mass);
  return size;
}

}  // namespace

RoughRates::RoughRates(const Spectrum& spectrum, const Parameters& point) : spectrum_(spectrum) {
  for (const double mass : spectrum.final_masses) lightest_.push_back({0, mass, HUGE_VAL, HUGE_VAL});
  for (const std::size_t bodies : {2, 3}) {
    for (std::size_t particle = 0; particle < particles_.size(); ++particle) {
      double& least = lightest_[particle][bodies];
      for (const LiveSplitting& splitting : spectrum.splittings[particle]) {
        const std::span<const int> products = splitting.products;
        if (splitting.is_radiation || products.size() > bodies) continue;
        least = products.size() == bodies
                    ? std::min(least, splitting.threshold)
                    : std::min({least, lightest_[products[0]][1] + lightest_[products[1]][2],
                                lightest_[products[0]][2] + lightest_[products[1]][1]});
      }
    }
  }
  for (int particle = 0; particle < std::ssize(particles_); ++particle) {
    const std::optional<int> width = particles_[particle].width;
    const bool is_given = width &&
                          spectrum.model.parameters.entries[*width].role != Parameter::Role::dependent &&
                          !point.is_automatic(*width);
    widths_.push_back(is_given || !width ? std::abs(point.width(particle))
                                         : rate(particle, spectrum.masses[particle], 2));
  }
}

RoughRates::Masses RoughRates::on_shell(const LiveSplitting& splitting) const {
  Masses masses{};
  for (std::size_t k = 0; k < splitting.products.size(); ++k)
    masses[k] = spectrum_.final_masses[splitting.products[k]];
  return masses;
}

double RoughRates::direct(int particle, double mass, const LiveSplitting& splitting,
                          const Masses& masses) const {
  const std::span<const double> products(masses.data(), splitting.products.size());
  const double momentum = common_momentum(mass, products);
  if (momentum <= 0) return 0;
  double squared =
      splitting.multiplicity * splitting.strength(mass) * size_of_state(particles_[particle], mass, 0);
  for (std::size_t k = 0; k < products.size(); ++k)
    squared *= size_of_state(particles_[splitting.products[k]], products[k], momentum);
  return squared * rough_volume(mass, products, momentum) / (2 * mass);
}

double RoughRates::short_of_peak(int particle, double top) const {
  return particles_[particle].propagates ? std::min(top, 2 * spectrum_.masses[particle] - top) : top;
}

double RoughRates::along_line(int particle, double lowest, double highest, const auto& rates) const {
  constexpr std::array<std::pair<double, double>, 5> gauss_rule = {
      {{0.04691, 0.11846}, {0.23077, 0.23931}, {0.5, 0.28444}, {0.76923, 0.23931}, {0.95309, 0.11846}}};
  if (highest <= lowest) return 0;
  const double pole = spectrum_.masses[particle], width = widths_[particle];
  // The points are spread evenly in the logarithm of their distance from the pole.
  const bool is_below = highest <= pole;
  const double gap = std::max(0., is_below ? pole - highest : lowest - pole);
  const double nearest = gap + width / 2 + 1e-6 * (highest - lowest);
  const double span = std::log1p((highest - lowest) / nearest);
  double sum = 0;
  for (const auto& [place, weight] : gauss_rule) {
    const double away = nearest * std::expm1(span * place), mass = is_below ? highest - away : lowest + away;
    const double offset = (mass - pole) * (mass + pole);
    // A fermion's numerator has its mass too.
    const double numerator = mass * mass + (particles_[particle].is_fermion() ? pole * pole : mass * mass);
    sum += weight * span * (nearest + away) * numerator * rates(mass) /
           (offset * offset + pole * pole * width * width);
  }
  return sum / std::numbers::pi;
}

double RoughRates::nested(int particle, double mass, const LiveSplitting& splitting, Masses masses,
                          std::span<const VirtualLine> lines) const {
  if (lines.empty()) return direct(particle, mass, splitting, masses);
  const VirtualLine& line = lines[0];
  const int inner = splitting.products[line.place];
  const double lowest = masses[line.place];
  const double top = lowest + mass - std::accumulate(masses.begin(), masses.end(), 0.);
  return along_line(inner, lowest, std::min(top, line.highest), [&](double inner_mass) {
    masses[line.place] = inner_mass;
    return nested(particle, mass, splitting, masses, lines.subspan(1)) * rate(inner, inner_mass, line.bodies);
  });
}

double RoughRates::through(int particle, double mass, const LiveSplitting& splitting,
                           std::span<VirtualLine> lines) const {
  Masses masses = on_shell(splitting);
  for (const VirtualLine& line : lines)
    masses[line.place] = lightest_[splitting.products[line.place]][line.bodies];
  const double room = mass - std::accumulate(masses.begin(), masses.end(), 0.);
  if (room <= 0) return 0;
  for (VirtualLine& line : lines)
    line.highest = short_of_peak(splitting.products[line.place], masses[line.place] + room);
  return nested(particle, mass, splitting, masses, lines);
}

double RoughRates::rate(int particle, double mass, int bodies) const {
  double sum = 0;
  for (const LiveSplitting& splitting : spectrum_.splittings[particle]) {
    const auto size = static_cast<int>(splitting.products.size());
    if (size > bodies || splitting.is_radiation) continue;
    if (size == bodies) {
      if (splitting.threshold < mass) sum += direct(particle, mass, splitting, on_shell(splitting));
      continue;
    }
    for (int place = 0; place < size; ++place) {
      std::array line = {VirtualLine{place, bodies - size + 1}};
      sum += through(particle, mass, splitting, line);
    }
    if (size == 2 && bodies == 4) {
      std::array both = {VirtualLine{0}, VirtualLine{1}};
      sum += through(particle, mass, splitting, both);
    }
  }
  return sum;
}

double RoughRates::four_bodies(int parent) const { return rate(parent, spectrum_.masses[parent], 4); }

ThreeBodyOutlook RoughRates::three_bodies(int parent, const std::function<double(ParticlePair)>& exact,
                                          const std::set<ParticlePair>& unfolded) const {
  constexpr double far_below = 0.01;
  const double mass = spectrum_.masses[parent];
  ThreeBodyOutlook outlook;
  std::map<std::array<int, 3>, ThreeBodyCandidate> found;
  const auto candidate = [&](std::array<int, 3> products) -> ThreeBodyCandidate& {
    std::ranges::sort(products);
    return found[products];
  };
  for (const LiveSplitting& first : spectrum_.splittings[parent]) {
    const std::span<const int> products = first.products;
    const double rough = first.threshold < mass ? direct(parent, mass, first, on_shell(first)) : 0;
    if (products.size() == 3 && rough > 0) candidate({products[0], products[1], products[2]}).width += rough;
    if (products.size() != 2) continue;
    const ParticlePair pair(products[0], products[1]);
    const bool is_corrected = rough > 0 && exact(pair) > far_below * rough;
    for (const int place : {0, 1}) {
      const int line = products[place], spectator = products[1 - place];
      const double spectator_mass = spectrum_.final_masses[spectator], top = mass - spectator_mass;
      for (const LiveSplitting& second : spectrum_.splittings[line]) {
        if (second.products.size() != 2 || second.threshold >= top) continue;
        const auto up_to = [&](double highest) {
          return along_line(line, second.threshold, highest, [&](double line_mass) {
            Masses masses = on_shell(first);
            masses[place] = line_mass;
            return direct(parent, mass, first, masses) * direct(line, line_mass, second, on_shell(second));
          });
        };
        ThreeBodyCandidate& decay = candidate({spectator, second.products[0], second.products[1]});
        if (first.is_radiation || second.is_radiation) {
          decay.is_radiative = true;
        } else if (is_cascade(mass, spectator_mass, spectrum_.final_masses[line], second.threshold)) {
          (unfolded.contains(pair) ? decay.width : outlook.cascade_tails[pair]) +=
              up_to(short_of_peak(line, top));
        } else if (!is_corrected) {
          decay.width += up_to(top);
        }
      }
    }
  }
  for (auto& [products, decay] : found) {
    decay.products.assign(products.begin(), products.end());
    outlook.candidates.push_back(std::move(decay));
  }
  std::ranges::stable_sort(outlook.candidates, std::greater(), &RoughDecay::width);
  return outlook;
}

bool RoughRates::can_decay(int parent) const {
  std::vector<double> least = spectrum_.final_masses;
  // Each round allows trees that are one vertex deeper.
  for (std::size_t round = 0; round < least.size(); ++round) {
    bool has_changed = false;
    for (std::size_t particle = 0; particle < least.size(); ++particle) {
      for (const LiveSplitting& splitting : spectrum_.splittings[particle]) {
        double sum = 0;
        for (const int product : splitting.products) sum += least[product];
        has_changed = has_changed || sum < least[particle];
        least[particle] = std::min(least[particle], sum);
      }
    }
    if (!has_changed) break;
  }
  return least[parent] < spectrum_.masses[parent];
}

}  // namespace feynjit::widths
