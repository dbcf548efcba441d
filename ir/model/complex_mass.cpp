#include "ir/model/complex_mass.h"

#include <set>
#include <utility>

#include "ir/model/evaluator.h"
#include "ir/model/renaming.h"

namespace feynjit {
namespace {

using Role = Parameter::Role;

constexpr std::string_view complex_mass_prefix = "CMASS_";

void make_dependent(Parameter& parameter, const std::string& formula) {
  parameter.role = Role::dependent;
  parameter.formula = parse_expression(formula, parameter.where);
  parameter.block.clear();
  parameter.codes.clear();
}

/// Only where the model computes the W mass by the tree-level relation, which can then be solved for Gf.
void trade_fermi_constant_for_w_mass(Model& model, const std::vector<Series>& values) {
  constexpr int w_boson = 24;
  constexpr double rounding = 1e-10;
  ParameterTable& table = model.parameters;
  const auto w = model.find_pdg(w_boson);
  if (!w) return;
  const std::optional<int> mass = model.particles[*w].mass;
  const auto fermi = table.find("Gf");
  if (!mass || !fermi || table.entries[*mass].role != Role::dependent ||
      table.entries[*fermi].role != Role::input)
    return;
  Parameter& w_mass = table.entries[*mass];
  const std::string relation = fmt::format("pi*aEW*MZ**2 / (sqrt(2)*{0}**2*(MZ**2 - {0}**2))", w_mass.name);
  const Series implied = evaluate_formula(parse_expression(relation, w_mass.where), table, values);
  const bool holds = std::abs(implied.coefficient(0) / table.entries[*fermi].value - 1.0) < rounding;
  if (!holds) return;
  make_dependent(table.entries[*fermi], relation);
  w_mass.role = Role::input;
  w_mass.value = values[*mass].coefficient(0).real();
  w_mass.block = "mass";
  w_mass.codes = {w_boson};
}

void tie_yukawa_masses(Model& model) {
  std::vector<Parameter>& entries = model.parameters.entries;
  for (Parameter& parameter : entries) {
    if (parameter.block != "yukawa" || parameter.codes.empty()) continue;
    const auto particle = model.find_pdg(parameter.codes[0]);
    if (!particle) continue;
    const std::optional<int> mass = model.particles[*particle].mass;
    if (mass && &entries[*mass] == &parameter) continue;
    make_dependent(parameter, mass ? entries[*mass].name : "0");
  }
}

}  // namespace

void use_complex_masses(Model& model, const Location& where) {
  ParameterTable& table = model.parameters;
  const std::vector<Series> values = evaluate_parameters(table, table.defaults());
  model.complex_mass_scheme = true;
  trade_fermi_constant_for_w_mass(model, values);
  tie_yukawa_masses(model);

  Renaming renaming;
  std::vector<Parameter> complex_masses;
  std::set<std::optional<int>> stay_real;
  for (const Particle& particle : model.particles) {
    stay_real.insert({particle.mass, particle.width});
    if (!particle.mass || !particle.width || values[*particle.mass].is_fixed_zero() ||
        values[*particle.width].coefficient(0) == 0.0)
      continue;
    const Parameter& mass = table.entries[*particle.mass];
    if (mass.role == Role::dependent)
      throw UserError(
          where, "the complex mass scheme needs the mass {} of '{}' as an input, but this model computes it",
          mass.name, particle.name);
    const std::string name = std::string(complex_mass_prefix) + mass.name;
    if (!renaming.emplace(mass.name, name).second) continue;
    const std::string formula =
        fmt::format("sqrt({0}**2 - 1j*{0}*{1})", mass.name, table.entries[*particle.width].name);
    complex_masses.push_back(
        {.name = name, .real = false, .formula = parse_expression(formula, where), .where = mass.where});
  }
  if (renaming.empty()) return;

  for (int i = 0; std::cmp_less(i, table.entries.size()); ++i) {
    if (table.entries[i].role != Role::dependent || stay_real.contains(i)) continue;
    table.entries[i].real = false;
    rename_in(table.entries[i].formula, renaming);
  }
  for (Coupling& coupling : model.couplings) rename_in(coupling.formula, renaming);
  for (Parameter& mass : complex_masses) table.add(std::move(mass));
}

Model with_real_masses(Model model) {
  model.complex_mass_scheme = false;
  model.assumptions.clear();
  for (Parameter& parameter : model.parameters.entries) {
    if (parameter.role == Role::dependent && parameter.name.starts_with(complex_mass_prefix))
      make_dependent(parameter, parameter.name.substr(complex_mass_prefix.size()));
  }
  return model;
}

}  // namespace feynjit
