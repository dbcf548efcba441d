#include "ir/model/running.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "ir/model/evaluator.h"
#include "ir/model/evolution.h"

namespace feynjit {
namespace {

bool is_zero(const Series& value) {
  return value.refusal.empty() &&
         std::ranges::all_of(value.terms, [](const Series::Term& term) { return term.value == 0.0; });
}

/// For each parameter a term that makes it run, or null. One that is zero can be fed by another.
std::vector<const RunningTerm*> find_causes(const ParameterTable& table, const std::vector<Series>& values) {
  std::vector<const RunningTerm*> causes(values.size());
  const auto stays_zero = [&](int factor) { return causes[factor] == nullptr && is_zero(values[factor]); };
  for (bool changed = true; changed;) {
    changed = false;
    for (const RunningTerm& term : table.running) {
      if (causes[term.parameter] != nullptr ||
          !may_run(table, term.parameter, !values[term.parameter].is_constant()))
        continue;
      if (std::ranges::any_of(term.factors, stays_zero) ||
          is_zero(evaluate_formula(term.rate, table, values)))
        continue;
      causes[term.parameter] = &term;
      changed = true;
    }
  }
  return causes;
}

/// What the user must do before the parameter is evolved; nothing if it is.
std::string advice_for(const ParameterTable& table, const std::vector<Series>& values,
                       const Parameter& parameter, const Location& where) {
  const auto value = [&](const std::string& name) { return values[*table.find(name)].coefficient(0).real(); };
  if (!table.find(evolved_name(parameter.name))) {
    return fmt::format(
        "The equation of {} is not supported: it must be linear in the inputs that run, or a power of one "
        "input, and no "
        "mass or width may run. To keep them fixed, use a copy of the model without running.py",
        parameter.name);
  }
  const double scale = value(running_scale), start = value(scale_of_block(parameter.block));
  if (!std::isfinite(value(evolved_name(parameter.name)))) {
    throw UserError(
        where,
        "cannot run {} from {} to {} GeV: the scales must be positive and short of a Landau pole, and "
        "blocks that mix must have the same Q",
        parameter.name, start, scale);
  }
  if (start == 0) {
    return fmt::format(
        "Write the scale of the card's values as 'Block {} Q= 1000', or set {}; then set {} to the one "
        "wanted",
        parameter.block, scale_of_block(parameter.block), running_scale);
  }
  return scale == 0 ? fmt::format("Set {} to the scale in GeV, or give it for each event", running_scale)
                    : "";
}

}  // namespace

std::shared_ptr<const Running> Running::find(const ParameterTable& table, std::vector<double> inputs,
                                             const std::vector<Series>& values) {
  if (table.running.empty()) return nullptr;
  const std::vector<const RunningTerm*> causes = find_causes(table, values);
  std::vector<std::size_t> moving;
  Running running;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    if (causes[i] == nullptr) continue;
    std::string advice = advice_for(table, values, table.entries[i], causes[i]->where);
    if (advice.empty()) continue;
    if (running.names_.empty()) {
      running.where_ = causes[i]->where;
      running.advice_ = std::move(advice);
    }
    running.names_.push_back(table.entries[i].name);
    moving.push_back(i);
    // The steps all differ, so that they do not cancel in a formula.
    const double value = values[i].coefficient(0).real();
    inputs[i] = value + (1 + std::abs(value)) / std::log(static_cast<double>(i) + 10);
  }
  if (running.names_.empty()) return nullptr;
  ParameterTable freed = table;
  for (const std::size_t i : moving) freed.entries[i].role = Parameter::Role::input;
  running.moved_ = evaluate_parameters(freed, inputs);
  return std::make_shared<const Running>(std::move(running));
}

void Running::check(const ParameterTable& table, const Expression& formula, const Series& value,
                    std::string_view name) const {
  if (is_zero(evaluate_formula(formula, table, moved_) + -value)) return;
  throw UserError(
      where_, "the process needs {}, which depends on a scale, since at these values the model runs {}. {}",
      name, fmt::join(names_, ", "), advice_);
}

}  // namespace feynjit
