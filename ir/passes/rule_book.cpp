#include "ir/passes/rule_book.h"

#include <algorithm>

#include "ir/algebra/memo.h"
#include "ir/algebra/vertex_colour.h"
#include "ir/passes/form_factors.h"
#include "ir/program/routine_writer.h"

namespace feynjit {
namespace {

/// Other fixed couplings get a slot, since their powers would outgrow the exact numbers.
std::optional<Number> simple_value(const Coupling::Part& part) {
  constexpr int largest = 6;
  if (!part.fixed || std::abs(*part.fixed) > largest) return std::nullopt;
  const std::optional<Number> exact = Number::recognise(*part.fixed);
  return exact && exact->denominator() <= largest ? exact : std::nullopt;
}

constexpr std::string_view standard_denominator = "P(-1,id)**2 - PoleMass(id)**2 + 1j*PoleMass(id)*Width(id)";

/// In unitary gauge, and in the notation of a UFO model's own propagators. P flows away from the legs.
std::string standard_numerator(const Particle& particle) {
  if (particle.spin == Spin::scalar) return "1";
  if (particle.spin == Spin::spinor) return "PSlash(1,2,id) + Mass(id)*Identity(1,2)";
  if (particle.spin == Spin::vector_spinor) {
    if (!particle.mass) return "Gamma(2,1,-1)*PSlash(-1,-2,id)*Gamma(1,-2,2)/2";
    return "-(PSlash(1,-1,id) + Mass(id)*Identity(1,-1)) * (Identity(-1,2)*Metric(1,2)"
           " - Gamma(1,-1,-2)*Gamma(2,-2,2)/3 - 2*Identity(-1,2)*P(1,id)*P(2,id)*OverMass2(id)/3"
           " + (P(1,id)*Gamma(2,-1,2) - P(2,id)*Gamma(1,-1,2))*Mass(id)*OverMass2(id)/3)";
  }
  const auto sum = [&](int a, int b) {
    return fmt::format("(-Metric({0},{1}) + P({0},id)*P({1},id)*OverMass2(id))", a, b);
  };
  if (particle.spin == Spin::vector) return sum(1, 2);
  return fmt::format("({}*{} + {}*{})/2 - {}*{}/{}", sum(1, 2), sum(51, 52), sum(1, 52), sum(51, 2),
                     sum(1, 51), sum(2, 52), particle.mass ? 3 : 2);
}

/// A model's own propagator may hold any function of Mass(id) and Width(id), so they become parameters.
void name_mass_and_width(Expression& formula, const Model& model, int particle, bool with_width) {
  for (Expression& operand : formula.operands) name_mass_and_width(operand, model, particle, with_width);
  if (formula.kind != Expression::Kind::call || formula.operands.size() != 1) return;
  if (formula.operands[0].text != "id" || (formula.text != "Mass" && formula.text != "Width")) return;
  const Particle& entry = model.particles[particle];
  const auto name = [&](std::optional<int> parameter) {
    return parameter ? model.parameters.entries[*parameter].name : "0";
  };
  std::string text = name(formula.text == "Mass" ? entry.mass : with_width ? entry.width : std::nullopt);
  if (formula.text == "Width" && entry.is_fermion() && entry.anti == particle) {
    text = fmt::format("abs({}) * (-1 if {} < 0 else 1)", text, name(entry.mass));
  }
  formula = parse_expression(text, entry.where);
}

/// Takes out the weight of least size, so that most of the others cost no multiplication.
Number normalise(Rule& rule) {
  const Number least = std::ranges::min(rule.monomials, {}, [](const Monomial& m) {
                         return std::abs(m.weight.value());
                       }).weight;
  for (Monomial& monomial : rule.monomials) monomial.weight = monomial.weight / least;
  return least;
}

}  // namespace

const ColourSumOfFlows& RuleBook::colour(int vertex, int colour, int open) {
  return memoised(colours_, {vertex, colour, open}, [&] {
    std::vector<int> representations;
    for (const int particle : model_.vertices[vertex].particles)
      representations.push_back(model_.particles[particle].colour);
    return vertex_colour(model_.colour[colour], representations, open);
  });
}

std::optional<std::vector<Atom>> RuleBook::atoms(const TensorProduct& product,
                                                 const std::map<int, int>& particle_of_leg, bool with_width,
                                                 const Location& where) {
  std::vector<Atom> atoms;
  for (const Expression& scalar : product.scalars) atoms.push_back(constants_.formula(scalar, where));
  for (const NamedTensor& tensor : product.tensors) {
    if (!is_mass_factor(tensor)) continue;
    if (tensor.indices.size() != 1 || !particle_of_leg.contains(tensor.indices[0])) {
      throw UserError(where, "{} needs the number of a particle", tensor.name);
    }
    const int given = particle_of_leg.at(tensor.indices[0]),
              id = std::min(given, model_.particles[given].anti);
    const bool has_width = with_width && model_.particles[id].width;
    const int is_complex = model_.complex_mass_scheme && has_width ? 1 : 0;
    if (tensor.name == "Width" ? !has_width : !model_.particles[id].mass) return std::nullopt;
    if (tensor.name == "Width") atoms.push_back({Atom::Kind::width, id});
    if (tensor.name == "PoleMass") atoms.push_back({Atom::Kind::pole_mass, id});
    if (tensor.name == "Mass") atoms.push_back({Atom::Kind::mass, id, is_complex});
    if (tensor.name == "OverMass2") atoms.push_back({Atom::Kind::inverse_mass_squared, id, is_complex});
  }
  return atoms;
}

const std::vector<RuleBook::ScaledMonomial>& RuleBook::monomials(const Orientation& orientation,
                                                                 int lorentz) {
  return memoised(monomials_, {orientation.vertex, lorentz, orientation.places}, [&] {
    const Structure& structure = model_.lorentz[lorentz];
    const std::vector<TensorProduct>& products = memoised(structures_, lorentz, [&] {
      const Expression formula = parse_expression(structure.text, structure.where);
      return expand_lorentz(with_form_factors(formula, model_, structure.where), structure.where);
    });
    std::vector<Spin> spins;
    std::map<int, int> particle_of_leg;
    for (const int particle : model_.vertices[orientation.vertex].particles) {
      spins.push_back(model_.particles[particle].spin);
      particle_of_leg[static_cast<int>(spins.size())] = particle;
    }
    FormFactorPlace place{
        .atoms =
            [&](const TensorProduct& each) { return atoms(each, particle_of_leg, true, structure.where); },
        .where = structure.where};
    for (const auto& [leg, particle] : particle_of_leg) place.place_of_leg[leg] = orientation.places[leg - 1];
    std::vector<ScaledMonomial> list;
    for (const TensorProduct& product : products) {
      if (auto scalars = place.atoms(product)) {
        list.push_back({vertex_monomial(product, spins, orientation.places, structure.where),
                        std::move(*scalars), form_factor_of(product, place, model_, constants_)});
      }
    }
    return list;
  });
}

void RuleBook::collect(const Orientation& orientation, const Number& weight, Collected& collected) {
  for (const Vertex::Term& term : model_.vertices[orientation.vertex].terms) {
    if (term.colour != orientation.colour) continue;
    const Coupling& coupling = model_.couplings[term.coupling];
    if (!coupling.refusal.empty()) throw UserError(coupling.where, "{}", coupling.refusal);
    for (int index = 0; std::cmp_less(index, coupling.parts.size()); ++index) {
      const Coupling::Part& part = coupling.parts[index];
      const std::optional<Number> exact = simple_value(part);
      for (auto [monomial, atoms, form_factor] : monomials(orientation, term.lorentz)) {
        if (!exact) atoms.push_back({Atom::Kind::coupling, term.coupling, index});
        std::ranges::sort(atoms);
        Number& sum =
            collected[{part.strong_power, std::move(monomial.factors), std::move(form_factor)}][atoms];
        sum = sum + weight * term.sign * exact.value_or(1) * monomial.weight;
      }
    }
  }
}

std::vector<WeightedRule> RuleBook::to_rules(const Collected& collected, const std::vector<Spin>& spins) {
  // In the order of the monomials, which doesn't depend on how the model numbers its couplings.
  std::vector<std::pair<std::pair<int, int>, Rule>> rules;
  for (const auto& [key, polynomial] : collected) {
    const Coefficient coefficient = constants_.add(polynomial);
    if (coefficient.factor.is_zero()) continue;
    const auto& [strong_power, factors, form_factor] = key;
    const std::pair shared(strong_power, coefficient.constant);
    auto rule = std::ranges::find_if(rules, [&shared, &own = form_factor](const auto& each) {
      return each.first == shared && each.second.form_factor == own;
    });
    if (rule == rules.end()) rule = rules.insert(rule, {shared, {spins, {}, form_factor}});
    rule->second.monomials.push_back({factors, coefficient.factor});
  }
  std::vector<WeightedRule> weighted;
  for (auto& [shared, rule] : rules) {
    const Number factor = normalise(rule);
    weighted.push_back({rules_.intern(std::move(rule)), {shared.second, factor}, shared.first});
  }
  return weighted;
}

const std::vector<WeightedRule>& RuleBook::expand(const Mixture& mixture) {
  return memoised(expansions_, mixture, [&] {
    Collected collected;
    for (const auto& [id, weight] : mixture) collect(orientations_[id], weight, collected);
    const Orientation& any = orientations_[mixture[0].first];
    std::vector<Spin> spins(any.places.size());
    for (std::size_t leg = 0; leg < spins.size(); ++leg) {
      spins[any.places[leg]] = model_.particles[model_.vertices[any.vertex].particles[leg]].spin;
    }
    return to_rules(collected, spins);
  });
}

std::vector<WeightedRule> RuleBook::propagator_part(const Expression& formula, int particle, Spin spin,
                                                    bool with_width, const Location& where) {
  Collected collected;
  const FormFactorPlace place{
      {{0, 1}},
      [&](const TensorProduct& each) { return atoms(each, {{0, particle}}, with_width, where); },
      where};
  for (const TensorProduct& product : expand_lorentz(formula, where)) {
    auto scalars = place.atoms(product);
    if (!scalars) continue;
    std::ranges::sort(*scalars);
    const Monomial monomial = propagator_monomial(product, spin, where);
    Number& sum =
        collected[{0, monomial.factors, form_factor_of(product, place, model_, constants_)}][*scalars];
    sum = sum + monomial.weight;
  }
  std::vector<WeightedRule> rules = to_rules(collected, {spin, spin});
  // Constants first: the momentum terms then fuse with them.
  std::ranges::stable_sort(rules, {},
                           [&](const WeightedRule& w) { return rules_[w.rule].monomials[0].factors.size(); });
  return rules;
}

int RuleBook::line(int particle, const std::vector<int>& helicities, bool with_width) {
  return memoised(line_ids_, {particle, helicities, with_width}, [&] {
    check_supported(particle);
    const Particle& entry = model_.particles[particle];
    CustomPropagator formulas{"", standard_numerator(entry), std::string(standard_denominator), entry.where};
    if (entry.propagator) {
      formulas = model_.propagators[*entry.propagator];
      if (!helicities.empty() || model_.complex_mass_scheme) {
        throw UserError(formulas.where,
                        "the custom propagator of {} is not supported together with a polarised decay "
                        "or the complex mass scheme",
                        entry.name);
      }
    }
    const auto parse = [&](const std::string& text) {
      Expression formula = parse_expression(text, formulas.where);
      if (entry.propagator) name_mass_and_width(formula, model_, particle, with_width);
      return formula;
    };
    Line line{.helicities = helicities};
    if (!helicities.empty() && entry.is_fermion()) line.mass = external_mass(particle);
    if (helicities.empty()) {
      line.numerator =
          propagator_part(parse(formulas.numerator), particle, entry.spin, with_width, formulas.where);
    }
    // A power is taken last, since multiplied out it would lose digits near the pole.
    Expression denominator = parse(formulas.denominator);
    if (denominator.kind == Expression::Kind::power &&
        denominator.operands[0].kind == Expression::Kind::sum &&
        Number::recognise(denominator.operands[1]) == Number(2)) {
      line.denominator_power = 2;
      denominator = Expression(denominator.operands[0]);
    }
    line.denominator = propagator_part(denominator, particle, Spin::scalar, with_width, formulas.where);
    return lines_.intern(std::move(line));
  });
}

void RuleBook::check_supported(int particle) {
  const Particle& entry = model_.particles[particle];
  if (!is_supported(entry.spin)) {
    throw UserError(entry.where,
                    "a diagram needs {}, and spin {}/2 is not supported; leave it out with '/ {}'",
                    entry.name, spin_states(entry.spin) - 1, entry.name);
  }
  if (vector_indices(entry.spin) > 0 && entry.mass && constants_.is_massless(particle)) {
    throw UserError(
        {},
        "the mass of {} is zero, and its longitudinal state needs one; give it a mass, or fix it to "
        "zero in a restriction card",
        entry.name);
  }
}

int RuleBook::without_pole(int line, int particle) {
  const int id = std::min(particle, model_.particles[particle].anti);
  Line cut = lines_[line];
  cut.window = constants_.add({{{{Atom::Kind::window, id}}, 1}});
  if (cut.window.factor.is_zero()) return line;
  cut.pole = constants_.add({{{{Atom::Kind::pole_mass, id}}, 1}});
  return lines_.intern(std::move(cut));
}

int RuleBook::movable(int line) {
  Line own = lines_[line];
  own.is_movable = true;
  return lines_.intern(std::move(own));
}

Coefficient RuleBook::external_mass(int particle) {
  check_supported(particle);
  if (model_.particles[particle].spin == Spin::scalar || constants_.is_massless(particle))
    return {Constants::one, 0};
  return constants_.add(
      {{{{Atom::Kind::pole_mass, std::min(particle, model_.particles[particle].anti)}}, 1}});
}

Shape RuleBook::result_shape(int rule, const std::vector<Shape>& operands) {
  return memoised(result_shapes_, {rule, operands}, [&] {
    RoutineWriter writer(constants_, rules(), false);
    Field sum(component_count(rules_[rule].spins.back()));
    writer.add_term(rule, writer.coefficient({}), operands, 1, sum);
    return Shape::of(sum);
  });
}

std::uint64_t RuleBook::operations(int rule, const std::vector<Shape>& operands) {
  return memoised(operations_, {rule, operands}, [&] {
    RoutineWriter writer(constants_, rules(), false);
    const Shape shape = result_shape(rule, operands);
    Field sum = writer.sums(component_count(rules_[rule].spins.back()), shape);
    writer.add_term(rule, writer.coefficient({}), operands, 1, sum);
    std::vector<Result> results;
    for (const Value value : shape.pack(sum))
      results.push_back({static_cast<int>(results.size()), value.ref});
    return writer.builder().finish(std::move(results)).operations();
  });
}

Shape RuleBook::propagated_shape(int line, Spin spin, Shape sum) {
  return memoised(propagated_shapes_, {line, spin, sum}, [&] {
    RoutineWriter writer(constants_, rules(), false);
    const Momentum p = writer.momentum(1);
    const Complex inverse = writer.inverse_denominator(lines_[line], p);
    return Shape::of(writer.propagate(lines_[line], spin, writer.field(0, spin, sum), p, inverse));
  });
}

}  // namespace feynjit
