#include <algorithm>
#include <cmath>
#include <numbers>

#include "service/engine/widths/decay_integrals.h"
#include "service/engine/widths/rough_rates.h"

namespace feynjit::widths {
namespace {

/// The parent turns into the first two lines. Each of those gives a product, and they exchange the third.
struct Triangle {
  std::array<int, 3> lines;
  std::array<int, 2> products;
  std::array<const LiveSplitting*, 3> vertices;
};

/// A triangle is taken to give an operator of dimension five. The factors are those of a scalar's decay into
/// two photons, and of a fermion's dipole moment, in the limit of heavy lines.
class TriangleRates {
 public:
  TriangleRates(const Spectrum& spectrum, int parent)
      : spectrum_(spectrum), parent_(parent), mass_(spectrum.masses[parent]) {}

  [[nodiscard]] double width(const Triangle& triangle) const {
    constexpr double pi = std::numbers::pi;
    const auto [first, second] = triangle.products;
    double heaviest = mass_ / 2;
    for (const int line : triangle.lines) heaviest = std::max(heaviest, spectrum_.masses[line]);
    double squared = std::pow(loop_factor(triangle, heaviest) * mass_ / (16 * pi * pi * heaviest), 2);
    for (const LiveSplitting* vertex : triangle.vertices) {
      const bool has_fermions =
          entry(vertex->products[0]).is_fermion() || entry(vertex->products[1]).is_fermion();
      squared *= vertex->strength(heaviest) / (has_fermions ? 1 : heaviest * heaviest);
    }
    const double momentum = breakup_momentum(mass_, spectrum_.masses[first], spectrum_.masses[second]);
    // Each triangle is met from both of its sides.
    return squared * colours(triangle) * selection_rules(first, second) * std::pow(momentum, 3) /
           (4 * pi * mass_ * mass_);
  }

 private:
  [[nodiscard]] const Particle& entry(int particle) const { return spectrum_.model.particles[particle]; }
  [[nodiscard]] bool is_vector(int particle) const {
    return !entry(particle).is_fermion() && vector_indices(entry(particle).spin) == 1;
  }
  [[nodiscard]] bool is_scalar(int particle) const {
    return !entry(particle).is_fermion() && vector_indices(entry(particle).spin) == 0;
  }

  [[nodiscard]] double loop_factor(const Triangle& triangle, double heaviest) const {
    bool has_vector = false, has_fermion = false;
    double flip = mass_;
    for (const int line : triangle.lines) {
      has_vector = has_vector || is_vector(line);
      has_fermion = has_fermion || entry(line).is_fermion();
      if (entry(line).is_fermion()) flip = std::max(flip, spectrum_.masses[line]);
    }
    const bool has_open_fermions =
        entry(triangle.products[0]).is_fermion() || entry(triangle.products[1]).is_fermion();
    if (has_open_fermions) return (has_vector ? 0.5 * mass_ : 0.15 * flip) / heaviest;
    if (has_fermion) return 4. / 3;
    return has_vector ? 7. / 2 : 1. / 6;
  }

  [[nodiscard]] double colours(const Triangle& triangle) const {
    std::array outer = {parent_, triangle.products[0], triangle.products[1]};
    for (int& leg : outer) leg = std::abs(entry(leg).colour);
    std::ranges::sort(outer);
    if (outer[0] == 1 && outer[1] != outer[2]) return 0;
    if (outer[2] > 1) return 2. / std::abs(entry(parent_).colour);
    int inner = 1;
    for (const int line : triangle.lines) inner = std::max(inner, std::abs(entry(line).colour));
    return inner * inner;
  }

  /// What angular momentum forbids takes a further product.
  [[nodiscard]] double selection_rules(int first, int second) const {
    constexpr double further_product = 1e-4;
    const auto is_transverse = [this](int particle) {
      return is_vector(particle) && spectrum_.masses[particle] == 0;
    };
    const bool is_forbidden =
        is_scalar(parent_)
            ? (is_scalar(first) && is_transverse(second)) || (is_scalar(second) && is_transverse(first))
            : is_vector(parent_) && is_transverse(first) && is_transverse(second);
    return is_forbidden ? further_product : 1;
  }

  const Spectrum& spectrum_;
  int parent_;
  double mass_;
};

/// One way for a line of a triangle to give a product.
struct Emission {
  int exchanged = 0, product = 0;
  const LiveSplitting* vertex = nullptr;
};

/// Sorted by what is exchanged.
std::vector<Emission> emissions_of(const Spectrum& spectrum, int line, double most_mass) {
  std::vector<Emission> emissions;
  for (const LiveSplitting& vertex : spectrum.splittings[line]) {
    const std::span<const int> pair = vertex.products;
    if (pair.size() != 2) continue;
    if (spectrum.final_masses[pair[0]] < most_mass) emissions.push_back({pair[1], pair[0], &vertex});
    if (spectrum.final_masses[pair[1]] < most_mass && pair[0] != pair[1])
      emissions.push_back({pair[0], pair[1], &vertex});
  }
  std::ranges::stable_sort(emissions, {}, &Emission::exchanged);
  return emissions;
}

}  // namespace

std::vector<RoughDecay> rough_loops(const Spectrum& spectrum, int parent) {
  const double mass = spectrum.masses[parent];
  const TriangleRates rates(spectrum, parent);
  std::map<ParticlePair, double> widths;
  std::map<int, std::vector<Emission>> emissions;
  for (const LiveSplitting& opening : spectrum.splittings[parent]) {
    // If the two lines can be products themselves, the triangle is a correction to that decay.
    if (opening.products.size() != 2 || opening.threshold < mass) continue;
    const int first = opening.products[0], second = opening.products[1];
    for (const int line : opening.products) {
      if (!emissions.contains(line)) emissions[line] = emissions_of(spectrum, line, mass);
    }
    for (const Emission& one : emissions[first]) {
      const int absorbed = spectrum.model.particles[one.exchanged].anti;
      for (const Emission& other :
           std::ranges::equal_range(emissions[second], absorbed, {}, &Emission::exchanged)) {
        if (spectrum.masses[one.product] + spectrum.masses[other.product] >= mass) continue;
        widths[std::minmax(one.product, other.product)] +=
            (first == second ? 1 : 2) * rates.width({{first, second, one.exchanged},
                                                     {one.product, other.product},
                                                     {&opening, one.vertex, other.vertex}});
      }
    }
  }
  for (const LiveSplitting& vertex : spectrum.splittings[parent]) {
    if (vertex.products.size() == 2) widths.erase({vertex.products[0], vertex.products[1]});
  }
  std::vector<RoughDecay> decays;
  for (const auto& [products, width] : widths) {
    if (width > 0) decays.push_back({{products.first, products.second}, width});
  }
  std::ranges::stable_sort(decays, std::greater(), &RoughDecay::width);
  return decays;
}

}  // namespace feynjit::widths
