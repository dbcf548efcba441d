#include "ir/model/running.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "ir/model/evaluator.h"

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
      // Each event brings its own alpha_s.
      if (causes[term.parameter] != nullptr || term.parameter == table.alpha_s ||
          table.entries[term.parameter].role == Parameter::Role::frozen)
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

}  // namespace

std::shared_ptr<const Running> Running::find(const ParameterTable& table, std::vector<double> inputs,
                                             const std::vector<Series>& values) {
  if (table.running.empty()) return nullptr;
  const std::vector<const RunningTerm*> causes = find_causes(table, values);
  ParameterTable freed = table;
  Running running;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    if (causes[i] == nullptr) continue;
    if (running.names_.empty()) running.where_ = causes[i]->where;
    running.names_.push_back(table.entries[i].name);
    freed.entries[i].role = Parameter::Role::input;
    // The steps all differ, so that they do not cancel in a formula.
    const double value = values[i].coefficient(0).real();
    inputs[i] = value + (1 + std::abs(value)) / std::log(static_cast<double>(i) + 10);
  }
  if (running.names_.empty()) return nullptr;
  running.moved_ = evaluate_parameters(freed, inputs);
  return std::make_shared<const Running>(std::move(running));
}

void Running::check(const ParameterTable& table, const Expression& formula, const Series& value,
                    std::string_view name) const {
  if (is_zero(evaluate_formula(formula, table, moved_) + -value)) return;
  throw UserError(where_,
                  "the process needs {}, which depends on a scale, since at these values the model runs {}. "
                  "Running parameters are not supported; to keep them fixed, use a copy of the model without "
                  "running.py",
                  name, fmt::join(names_, ", "));
}

}  // namespace feynjit
