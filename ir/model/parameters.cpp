#include "ir/model/parameters.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/model/evaluator.h"
#include "ir/model/slha.h"
#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

using Role = Parameter::Role;

/// Cards carry seven digits.
bool agree(std::complex<double> a, std::complex<double> b) {
  constexpr double card_precision = 1e-6;
  return std::abs(a - b) <= card_precision * std::max(std::abs(a), std::abs(b));
}

std::string why_not_adjustable(const Model& model, const Parameter& parameter) {
  if (parameter.role == Role::dependent) return "is computed from other parameters";
  if (parameter.role == Role::frozen)
    return fmt::format("is fixed to {} by the restriction of {}", parameter.value, model.name);
  return fmt::format("is tied to {}{} by the restriction of {}", parameter.sign < 0 ? "-" : "",
                     model.parameters.entries[parameter.merged_into].name, model.name);
}

void warn_of_ignored_entries(const Model& model, const SlhaCard& card, const std::vector<Series>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = model.parameters.entries[i];
    if (parameter.role == Role::input || parameter.block.empty()) continue;
    for (const SlhaCard::Entry& entry : card.entries(parameter))
      if (const auto given = parse_double(entry.text); !given || !agree(*given, values[i].coefficient(0)))
        spdlog::warn(
            "{}{} {}, so the value {} is ignored; import another restriction, or -full, to change it",
            entry.where.prefix(), describe_entry(parameter), why_not_adjustable(model, parameter),
            entry.text);
  }
}

/// The index of the input that has this name and can take this value.
int input_for(const Model& model, std::string_view name, double value, const Location& where) {
  const ParameterTable& table = model.parameters;
  const auto index = table.find_in_any_case(name);
  if (!index) {
    std::vector<std::string> names;
    for (const Parameter& parameter : table.entries)
      if (parameter.role == Role::input) names.push_back(parameter.name);
    throw UserError(where, "the model {} has no parameter '{}'{}", model.name, name, suggestion(name, names));
  }
  const Parameter& parameter = table.entries[*index];
  if (parameter.role != Role::input)
    throw UserError(where, "{} cannot be set: it {}", parameter.name, why_not_adjustable(model, parameter));
  if (!std::isfinite(value))
    throw UserError(where, "{} must be a finite number, not {}", parameter.name, value);
  return *index;
}

}  // namespace

Parameters::Parameters(std::shared_ptr<const Model> model) : model_(std::move(model)) {
  update(model_->parameters.defaults(), {});
}

void Parameters::update(std::vector<double> inputs, const Location& where) {
  const ParameterTable& table = model_->parameters;
  if (input_alpha_s(table, inputs) < 0) throw UserError(where, "alpha_s must not be negative");
  std::vector<Series> values = evaluate_parameters(table, inputs);
  std::vector<Series> couplings;
  couplings.reserve(model_->couplings.size());
  for (const Coupling& coupling : model_->couplings)
    couplings.push_back(evaluate_formula(coupling.formula, table, values));
  inputs_ = std::move(inputs);
  values_ = std::move(values);
  couplings_ = std::move(couplings);
}

void Parameters::warn_of_broken_assumptions(const Location& where) const {
  constexpr double negligible = 1e-13;
  const double strong_coupling = input_strong_coupling(model_->parameters, inputs_);
  const auto value = [&](const Expression& formula) {
    return evaluate_formula(formula, model_->parameters, values_).at(strong_coupling);
  };
  for (const Assumption& assumption : model_->assumptions) {
    const std::complex<double> left = value(assumption.left);
    const std::complex<double> right = value(assumption.right);
    if (!std::isgreater(std::abs(left - right), negligible) || agree(left, right)) continue;
    spdlog::warn(
        "{}the restriction of {} has built in that {}. It stays so, as in MadGraph, although these values "
        "say otherwise; import another restriction, or -full, to lift that",
        where.prefix(), model_->name, assumption.claim);
    return;
  }
}

void Parameters::read_card(const std::filesystem::path& file) {
  parse_card(read_text_file(file, largest_param_card), file.string());
}

void Parameters::parse_card(std::string_view text, const std::string& name) {
  const SlhaCard card(text, name);
  std::vector<double> inputs = inputs_;
  std::vector<const Parameter*> missing;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Parameter& parameter = model_->parameters.entries[i];
    if (parameter.role != Role::input) continue;
    if (const auto value = card.number(parameter)) {
      inputs[i] = *value;
    } else if (parameter.block != "loop") {
      missing.push_back(&parameter);
    }
  }
  card.report_missing(missing);
  update(std::move(inputs), {name});
  warn_of_ignored_entries(*model_, card, values_);
  warn_of_broken_assumptions({name});
}

void Parameters::set(std::string_view name, double value, const Location& where) {
  set({&name, 1}, std::span(&value, 1), where);
}

void Parameters::set(std::span<const std::string_view> names, std::span<const double> values,
                     const Location& where) {
  FJ_CHECK(names.size() == values.size());
  std::vector<double> inputs = inputs_;
  for (std::size_t k = 0; k < names.size(); ++k)
    inputs[input_for(*model_, names[k], values[k], where)] = values[k];
  update(std::move(inputs), where);
  warn_of_broken_assumptions(where);
}

void Parameters::check_finite(std::complex<double> value, std::string_view name,
                              const Location& where) const {
  if (std::isfinite(value.real()) && std::isfinite(value.imag())) return;
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    if (std::isnan(inputs_[i]))
      throw UserError(where, "{} has no value: the restriction card leaves {} as Auto; {}", name,
                      describe_entry(model_->parameters.entries[i]), automatic_width_advice);
  throw UserError(where, "{} is not finite at these parameter values; look for a zero that it divides by",
                  name);
}

double Parameters::real_value(std::optional<int> parameter) const {
  if (!parameter) return 0;
  const Parameter& entry = model_->parameters.entries[*parameter];
  const Series& value = values_[*parameter];
  if (!value.is_constant())
    throw UserError(entry.where, "cannot use {} as a mass or a width: {}", entry.name,
                    value.refusal.empty() ? "it depends on alpha_s" : value.refusal);
  check_finite(value.coefficient(0), entry.name, entry.where);
  return value.coefficient(0).real();
}

double Parameters::mass(int particle) const { return real_value(model_->particles.at(particle).mass); }

double Parameters::width(int particle) const {
  const Particle& entry = model_->particles.at(particle);
  const double value = real_value(entry.width);
  return entry.is_fermion() && entry.anti == particle && value != 0 ? std::copysign(value, mass(particle))
                                                                    : value;
}

std::complex<double> Parameters::coupling(int coupling, int part) const {
  const Coupling& entry = model_->couplings.at(coupling);
  if (!entry.refusal.empty()) throw UserError(entry.where, "{}", entry.refusal);
  const std::complex<double> value = couplings_[coupling].coefficient(entry.parts.at(part).strong_power);
  check_finite(value, entry.name, entry.where);
  return value;
}

double Parameters::alpha_s() const { return input_alpha_s(model_->parameters, inputs_); }

std::complex<double> Parameters::evaluate(const Expression& formula, const Location& where) const {
  const Series value = evaluate_formula(formula, model_->parameters, values_);
  const auto runs = [](const Series::Term& term) { return term.power != 0 && term.value != 0.0; };
  if (!value.refusal.empty() || std::ranges::any_of(value.terms, runs))
    throw UserError(
        where, "cannot use this formula: {}",
        value.refusal.empty() ? "it depends on alpha_s, which only a coupling may" : value.refusal);
  check_finite(value.coefficient(0), "this formula", where);
  return value.coefficient(0);
}

std::vector<ParameterInfo> Parameters::list() const {
  const double strong_coupling = input_strong_coupling(model_->parameters, inputs_);
  std::vector<ParameterInfo> rows;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Parameter& parameter = model_->parameters.entries[i];
    const bool adjustable = parameter.role == Role::input;
    std::complex<double> value = adjustable ? inputs_[i] : values_[i].at(strong_coupling);
    if (!values_[i].refusal.empty()) value = std::numeric_limits<double>::quiet_NaN();
    rows.push_back({parameter.name, value, parameter.block, parameter.codes, adjustable});
  }
  return rows;
}

}  // namespace feynjit
