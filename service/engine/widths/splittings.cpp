#include "service/engine/widths/splittings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "ir/support/text.h"

namespace feynjit::widths {
namespace {

int power_of_momenta(const Expression& formula) {
  using Kind = Expression::Kind;
  const std::vector<Expression>& operands = formula.operands;
  if (formula.kind == Kind::call) return formula.text == "P" || formula.text == "PSlash" ? 1 : 0;
  if (formula.kind == Kind::quotient) return power_of_momenta(operands[0]) - power_of_momenta(operands[1]);
  if (formula.kind == Kind::product) return power_of_momenta(operands[0]) + power_of_momenta(operands[1]);
  int power = 0;
  for (const Expression& operand : operands) power = std::max(power, power_of_momenta(operand));
  if (formula.kind != Kind::power) return power;
  return std::min(power, Splitting::most_derivatives) *
         static_cast<int>(
             std::clamp<double>(parse_double(operands[1].text).value_or(0), 0, Splitting::most_derivatives));
}

int derivatives_in(const Structure& structure) try {
  return std::clamp(power_of_momenta(parse_expression(structure.text, structure.where)), 0,
                    Splitting::most_derivatives);
} catch (const UserError&) {
  return 0;  // A decay that needs it reports that.
}

double guess_multiplicity(const Model& model, const Particle& parent, const std::vector<int>& products) {
  int colours = std::abs(parent.colour);
  bool has_vector = vector_indices(parent.spin) > 0;
  double orderings = 1;
  for (auto product = products.begin(); product != products.end(); ++product) {
    colours = std::max(colours, std::abs(model.particles[*product].colour));
    has_vector = has_vector || vector_indices(model.particles[*product].spin) > 0;
    orderings *= static_cast<double>(std::count(products.begin(), product + 1, *product));
  }
  return colours * (has_vector ? 3. : 1.) / (std::abs(parent.colour) * spin_states(parent.spin) * orderings);
}

double squared_coupling(const Parameters& point, int coupling, double strong_coupling) try {
  const Coupling& entry = point.model().couplings[coupling];
  if (!entry.refusal.empty()) return 1;
  std::complex<double> sum;
  for (int part = 0; part < std::ssize(entry.parts); ++part)
    sum += point.coupling(coupling, part) * std::pow(strong_coupling, entry.parts[part].strong_power);
  return std::norm(sum);
} catch (const UserError&) {
  return 1;  // It may matter, and a decay that needs it reports why it has no value.
}

}  // namespace

Splittings find_splittings(const Model& model) {
  std::vector<int> derivatives;
  for (const Structure& structure : model.lorentz) derivatives.push_back(derivatives_in(structure));
  std::map<std::pair<int, std::vector<int>>, std::vector<Splitting::Term>> terms;
  for (const Vertex& vertex : model.vertices) {
    std::vector<int> legs = vertex.particles;
    if (legs.size() < 3 || legs.size() > Splitting::most_products + 1) continue;
    std::ranges::sort(legs);
    for (int leg = 0; leg < std::ssize(legs); ++leg) {
      if (leg > 0 && legs[leg] == legs[leg - 1]) continue;
      std::vector<int> products = legs;
      products.erase(products.begin() + leg);
      std::vector<Splitting::Term>& list = terms[{model.particles[legs[leg]].anti, products}];
      for (const Vertex::Term& term : vertex.terms)
        list.push_back({term.coupling, derivatives[term.lorentz]});
    }
  }
  Splittings splittings(model.particles.size());
  for (auto& [key, list] : terms) {
    const auto& [parent, products] = key;
    splittings[parent].push_back(
        {products, std::move(list), guess_multiplicity(model, model.particles[parent], products)});
  }
  return splittings;
}

double LiveSplitting::strength(double momentum) const {
  double sum = 0;
  for (auto square = squares.rbegin(); square != squares.rend(); ++square)
    sum = sum * momentum * momentum + *square;
  return sum;
}

Spectrum::Spectrum(const Splittings& all, const Parameters& point, double alpha_s)
    : model(point.model()), splittings(all.size()) {
  for (int particle = 0; particle < std::ssize(all); ++particle) {
    masses.push_back(std::abs(point.mass(particle)));
    final_masses.push_back(model.particles[particle].propagates ? masses.back() : HUGE_VAL);
  }
  std::vector<double> squares;
  for (int coupling = 0; coupling < std::ssize(model.couplings); ++coupling)
    squares.push_back(squared_coupling(point, coupling, std::sqrt(4 * std::numbers::pi * alpha_s)));
  for (int particle = 0; particle < std::ssize(all); ++particle) {
    splittings[particle].reserve(all[particle].size());
    for (const auto& [products, terms, multiplicity] : all[particle]) {
      LiveSplitting live{products, multiplicity};
      for (const auto& [coupling, derivatives] : terms)
        live.squares[derivatives] = std::max(live.squares[derivatives], squares[coupling]);
      if (live.squares == decltype(live.squares){}) continue;
      bool sheds = false;
      for (const int product : products) {
        live.threshold += final_masses[product];
        sheds = sheds || is_massless_boson(product);
      }
      live.is_radiation = sheds && live.threshold == masses[particle];
      splittings[particle].push_back(live);
    }
  }
}

}  // namespace feynjit::widths
