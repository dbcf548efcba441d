#include "ir/model/restriction.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "ir/model/evaluator.h"

namespace feynjit {
namespace {

using Role = Parameter::Role;

Expression number(double value) { return {Expression::Kind::number, fmt::format("{}", value), {}}; }

/// Couplings that are rounding errors count as zero, unless the model shows that it has really small ones.
std::vector<bool> find_vanishing(const std::vector<Series>& couplings, double strong_coupling) {
  constexpr double negligible = 1e-13;
  constexpr double small = 1e-10;
  std::vector<double> sizes;
  sizes.reserve(couplings.size());
  for (const Series& coupling : couplings)
    sizes.push_back(coupling.refusal.empty() ? std::abs(coupling.at(strong_coupling)) : 1);
  const bool strict =
      std::ranges::any_of(sizes, [](double size) { return size >= negligible && size < small; });
  std::vector<bool> vanishing;
  vanishing.reserve(sizes.size());
  for (const double size : sizes) vanishing.push_back(strict ? size == 0 : size < negligible);
  return vanishing;
}

/// Equal for equal couplings. Empty for one that has no finite value.
std::vector<double> fingerprint(const Series& coupling) {
  std::vector<double> numbers;
  for (const Series::Term& term : coupling.terms)
    numbers.insert(numbers.end(), {static_cast<double>(term.power), term.value.real(), term.value.imag()});
  if (!std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); })) numbers.clear();
  return numbers;
}

struct Replacement {
  int coupling = 0;
  int sign = 1;  ///< 0 if the coupling is removed
};

/// Among equal couplings of the same orders, the first by name stands for all.
std::vector<Replacement> find_replacements(const Model& model, const std::vector<Series>& values,
                                           const std::vector<bool>& vanishing) {
  std::vector<const std::vector<int>*> orders(values.size());
  for (const Vertex& vertex : model.vertices)
    for (const Vertex::Term& term : vertex.terms) orders[term.coupling] = &vertex.orders;
  std::multimap<std::string_view, int> by_name;
  for (int i = 0; std::cmp_less(i, values.size()); ++i) by_name.emplace(model.couplings[i].name, i);

  std::vector<Replacement> replacements(values.size());
  std::map<std::pair<std::vector<int>, std::vector<double>>, Replacement> seen;
  for (const auto& [name, i] : by_name) {
    replacements[i] = {i, vanishing[i] ? 0 : 1};
    const std::vector<double> key = fingerprint(values[i]);
    if (vanishing[i] || key.empty()) continue;
    replacements[i] = seen.try_emplace({*orders[i], key}, replacements[i]).first->second;
    seen.try_emplace({*orders[i], fingerprint(-values[i])}, Replacement{i, -1});
  }
  return replacements;
}

void replace_couplings(Model& model, const std::vector<Replacement>& replacements) {
  std::vector<Coupling> kept;
  std::vector<int> new_index(replacements.size());
  for (int i = 0; std::cmp_less(i, replacements.size()); ++i) {
    const auto [other, sign] = replacements[i];
    const Coupling& coupling = model.couplings[i];
    if (sign == 0) {
      model.assumptions.push_back(
          {fmt::format("the coupling {} is zero", coupling.name), coupling.formula, number(0)});
    } else if (other != i) {
      const Coupling& stand_in = model.couplings[other];
      model.assumptions.push_back(
          {fmt::format("the coupling {} equals {}{}", coupling.name, sign < 0 ? "-" : "", stand_in.name),
           coupling.formula,
           sign < 0 ? Expression{Expression::Kind::negate, "", {stand_in.formula}} : stand_in.formula});
    } else {
      new_index[i] = static_cast<int>(kept.size());
      kept.push_back(coupling);
    }
  }
  model.couplings = std::move(kept);
  for (Vertex& vertex : model.vertices) {
    for (Vertex::Term& term : vertex.terms) {
      term.sign *= replacements[term.coupling].sign;
      term.coupling = new_index[replacements[term.coupling].coupling];
    }
    std::erase_if(vertex.terms, [](const Vertex::Term& term) { return term.sign == 0; });
  }
  std::erase_if(model.vertices, [](const Vertex& vertex) { return vertex.terms.empty(); });
}

void freeze_parameters(Model& model, const std::vector<Series>& values) {
  std::set<std::optional<int>> masses_and_widths;
  for (const Particle& particle : model.particles) masses_and_widths.insert({particle.mass, particle.width});
  for (int i = 0; std::cmp_less(i, values.size()); ++i) {
    if (!values[i].is_constant()) continue;
    const std::complex<double> value = values[i].coefficient(0);
    if (value != 0.0 && (value != 1.0 || masses_and_widths.contains(i))) continue;
    Parameter& parameter = model.parameters.entries[i];
    parameter.value = value.real();
    if (parameter.role == Role::dependent)
      model.assumptions.push_back({fmt::format("{} is {}", parameter.name, parameter.value),
                                   std::move(parameter.formula), number(parameter.value)});
    parameter.role = Role::frozen;
  }
}

void merge_inputs(Model& model) {
  std::vector<Parameter>& entries = model.parameters.entries;
  std::map<std::pair<std::string, double>, int> first_with_size;
  for (int i = 0; std::cmp_less(i, entries.size()); ++i) {
    Parameter& parameter = entries[i];
    const double value = parameter.value;
    if (parameter.role != Role::input || parameter.block == "decay" || i == model.parameters.alpha_s)
      continue;
    if (value == 1 || value == adjustable_one || value == adjustable_zero) continue;
    const auto [first, is_new] = first_with_size.try_emplace({parameter.block, std::abs(value)}, i);
    if (is_new) continue;
    parameter.role = Role::merged;
    parameter.merged_into = first->second;
    parameter.sign = value == entries[first->second].value ? 1 : -1;
  }
  for (Particle& particle : model.particles)
    if (particle.mass && entries[*particle.mass].role == Role::merged && entries[*particle.mass].sign == 1)
      particle.mass = entries[*particle.mass].merged_into;
}

/// Drops the assumptions that frozen parameters guarantee.
void keep_open_assumptions(Model& model) {
  const std::vector<Series> values = evaluate_parameters(model.parameters, model.parameters.defaults());
  std::erase_if(model.assumptions, [&](const Assumption& assumption) {
    return evaluate_formula(assumption.left, model.parameters, values).is_fixed() &&
           evaluate_formula(assumption.right, model.parameters, values).is_fixed();
  });
}

}  // namespace

void read_restriction_values(ParameterTable& table, const SlhaCard& card) {
  std::vector<const Parameter*> missing;
  for (Parameter& parameter : table.entries) {
    if (parameter.role != Role::input) continue;
    if (const auto value = card.number(parameter)) {
      parameter.value = *value == automatic_width ? std::numeric_limits<double>::quiet_NaN() : *value;
    } else if (parameter.block != "loop") {
      missing.push_back(&parameter);
    }
  }
  card.report_missing(missing);
}

void restrict_model(Model& model) {
  constexpr double any_width = 0.3;  // in place of `Auto`
  std::vector<double> inputs = model.parameters.defaults();
  std::ranges::replace_if(inputs, [](double value) { return std::isnan(value); }, any_width);
  const std::vector<Series> values = evaluate_parameters(model.parameters, inputs);
  std::vector<Series> couplings;
  couplings.reserve(model.couplings.size());
  for (const Coupling& coupling : model.couplings)
    couplings.push_back(evaluate_formula(coupling.formula, model.parameters, values));

  const std::vector<bool> vanishing =
      find_vanishing(couplings, input_strong_coupling(model.parameters, inputs));
  replace_couplings(model, find_replacements(model, couplings, vanishing));
  freeze_parameters(model, values);
  merge_inputs(model);
  for (Parameter& parameter : model.parameters.entries) {
    if (parameter.value == adjustable_one) parameter.value = 1;
    if (parameter.value == adjustable_zero) parameter.value = 0;
  }
  keep_open_assumptions(model);
}

}  // namespace feynjit
