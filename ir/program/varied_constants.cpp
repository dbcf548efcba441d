// The members of Constants that follow varied inputs.
#include <algorithm>

#include "ir/program/complex_functions.h"
#include "ir/program/formula_writer.h"

namespace feynjit {
namespace {

/// As Constants::value, for an atom of a particle.
std::optional<Complex> particle_atom(const Atom& atom, const WidthRules& rules, FormulaWriter& writer) {
  const Parameters& parameters = writer.parameters();
  const Particle& particle = parameters.model().particles[atom.id];
  const bool is_width = atom.kind == Atom::Kind::width || atom.kind == Atom::Kind::window;
  const bool has_width = is_width || atom.part != 0;
  const std::optional<Value> own_mass = writer.real_parameter(particle.mass);
  const std::optional<Value> own_width = has_width ? writer.real_parameter(particle.width) : std::nullopt;
  if (!own_mass && !own_width) return std::nullopt;
  Builder& builder = writer.builder();
  const Value pole = own_mass ? *own_mass : writer.number(parameters.mass(atom.id));
  Value width = own_width ? *own_width : writer.number(has_width ? parameters.width(atom.id) : 0);
  if (particle.is_fermion() && particle.anti == atom.id)
    width = select_positive(-pole, -absolute(width), absolute(width));
  if (is_width) {
    const Value least = absolute(pole) * writer.number(rules.least_share), size = absolute(width);
    if (!least.is_zero()) {
      const Value raised = select_positive(least - size, select_positive(width, least, -least), width);
      width = select_positive(size, raised, width);
    }
    return Complex{atom.kind == Atom::Kind::window ? writer.number(rules.bwcutoff) * width : width, {}};
  }
  const Value one = builder.constant(1);
  Complex mass{pole, {}};
  if (atom.part != 0 && !width.is_zero())
    mass = pole * complex_root(builder, {one, -width / select_positive(absolute(pole), pole, one)});
  if (atom.kind != Atom::Kind::inverse_mass_squared) return mass;
  return mass.is_zero() ? std::nullopt : std::optional(inverse(builder, mass * mass));
}

}  // namespace

void Constants::vary(const VariedInputs& inputs) {
  if (inputs.empty()) return;
  varied_ = std::make_shared<const VariedInputs>(inputs);
  planned_writer_ = writer_for(*planned_);
}

std::shared_ptr<FormulaWriter> Constants::writer_for(const Parameters& parameters) const {
  return varied_ ? std::make_shared<FormulaWriter>(parameters, *varied_, 0) : nullptr;
}

std::optional<Complex> Constants::code(const Polynomial& polynomial, FormulaWriter& writer) const {
  std::map<Atom, std::optional<Complex>> factors;
  for (const auto& [atoms, weight] : polynomial) {
    for (const Atom& atom : atoms) {
      const auto [entry, is_new] = factors.try_emplace(atom);
      if (!is_new) continue;
      if (atom.kind == Atom::Kind::coupling) {
        entry->second = writer.coupling(atom.id, atom.part);
      } else if (atom.kind == Atom::Kind::formula) {
        entry->second = writer.formula(formulas_[atom.id].first, 0, formulas_[atom.id].second);
      } else {
        entry->second = particle_atom(atom, widths_, writer);
      }
    }
  }
  if (std::ranges::none_of(factors, [](const auto& entry) { return entry.second.has_value(); }))
    return std::nullopt;
  for (auto& [atom, factor] : factors) {
    if (!factor) factor = writer.number(value(atom, writer.parameters()).rounded());
  }
  Complex sum;
  for (const auto& [atoms, weight] : polynomial) {
    Complex product = writer.builder().complex_constant(weight);
    for (const Atom& atom : atoms) product = product * factors[atom].value_or(Complex());
    sum = sum + product;
  }
  return sum;
}

Parts Constants::parts_of(const Polynomial& polynomial, const Parameters& parameters,
                          FormulaWriter* writer) const {
  // The value comes first, since it refuses what has none.
  const Parts now = Parts::of(value(polynomial, parameters).rounded());
  const std::optional<Complex> varying = writer != nullptr ? code(polynomial, *writer) : std::nullopt;
  return varying ? Parts{!varying->re.is_zero(), !varying->im.is_zero()} : now;
}

bool Constants::lacks_mass(int particle, const Parameters& parameters, FormulaWriter* writer) {
  if (parameters.mass(particle) != 0) return false;
  return writer == nullptr ||
         writer->real_parameter(parameters.model().particles[particle].mass).value_or(Value()).is_zero();
}

}  // namespace feynjit
