#include "ir/model/parameters.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <tuple>
#include <unordered_set>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/model/evaluator.h"
#include "ir/model/input_names.h"
#include "ir/model/restriction.h"
#include "ir/model/running.h"
#include "ir/model/slha.h"
#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

using Role = Parameter::Role;

int after_substitution(const std::map<int, int>& substitution, int index) {
  const auto found = substitution.find(index);
  return found == substitution.end() ? index : found->second;
}

/// Cards carry seven digits.
bool agree(std::complex<double> a, std::complex<double> b) {
  constexpr double card_precision = 1e-6;
  return std::abs(a - b) <= card_precision * std::max(std::abs(a), std::abs(b));
}

bool is_majorana(const Model& model, int particle) {
  return model.particles[particle].is_fermion() && model.particles[particle].anti == particle;
}

/// Whether the entry says `value`, be it as a restriction card writes an adjustable zero.
bool says(const SlhaCard::Entry& entry, std::complex<double> value) {
  const std::optional<double> given = parse_double(entry.text);
  return given && agree(*given == adjustable_zero ? 0 : *given, value);
}

/// The entries of parameters that the restriction has frozen or merged must not ask for other `values`.
void check_restricted_entries(const Model& model, const SlhaCard& card, const std::vector<Series>& values,
                              bool is_record) {
  std::vector<std::string> moved, ignored;
  Location first_moved, first_ignored;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = model.parameters.entries[i];
    if (parameter.role == Role::input || parameter.block.empty()) continue;
    for (const SlhaCard::Entry& entry : card.entries(parameter)) {
      if (says(entry, values[i].coefficient(0))) continue;
      // MadGraph lists a merged mass for other programs, and whoever edits the input leaves that line alone.
      // Cards often have Auto for every particle, the stable ones too.
      const bool is_ignored =
          is_record || says(entry, parameter.value) || (parameter.may_be_automatic() && entry.is_automatic());
      std::vector<std::string>& list = is_ignored ? ignored : moved;
      if (list.empty()) (is_ignored ? first_ignored : first_moved) = entry.where;
      list.push_back(list.empty() ? fmt::format("{} {}, but the card has {}", describe_entry(parameter),
                                                why_not_adjustable(model, parameter), entry.text)
                                  : describe_entry(parameter));
    }
  }
  const auto text = [](const std::vector<std::string>& list) {
    return list.size() == 1
               ? list[0]
               : fmt::format("{} (likewise {})", list[0], fmt::join(std::span(list).subspan(1), ", "));
  };
  if (!moved.empty())
    throw UserError(first_moved, "{}; import another restriction, or -full, or take that out of the card",
                    text(moved));
  if (!ignored.empty()) spdlog::warn("{}{}; the restriction holds", first_ignored.prefix(), text(ignored));
}

/// The parameters whose values differ between two points. A step of a scan moves few, and a large model's
/// formulas take far longer to evaluate than to search for them.
class MovedParameters {
 public:
  MovedParameters(const ParameterTable& table, const std::vector<Series>& before,
                  const std::vector<Series>& after)
      : are_all_(before.empty()) {
    for (std::size_t i = 0; i < before.size(); ++i)
      if (!is_same(before[i], after[i])) names_.insert(table.entries[i].name);
    for (const auto& [name, function] : table.functions) are_all_ = are_all_ || reach(function.body);
  }

  [[nodiscard]] bool reach(const Expression& formula) const {
    if (are_all_ || (formula.kind == Expression::Kind::name && names_.contains(formula.text))) return true;
    for (const Expression& operand : formula.operands)
      if (reach(operand)) return true;
    return false;
  }

 private:
  /// To the bit, since the sign of a zero picks the side of a branch cut.
  static bool is_same(const Series& a, const Series& b) {
    const auto bits = [](const Series::Term& term) {
      return std::tuple(term.power, std::bit_cast<std::uint64_t>(term.value.real()),
                        std::bit_cast<std::uint64_t>(term.value.imag()));
    };
    return a.refusal == b.refusal && std::ranges::equal(a.terms, b.terms, {}, bits, bits);
  }

  bool are_all_;
  std::unordered_set<std::string_view> names_;
};

}  // namespace

Parameters::Parameters(std::shared_ptr<const Model> model) : model_(std::move(model)) {
  std::vector<double> given = model_->parameters.defaults();
  std::ranges::replace_if(given, [](double value) { return std::isnan(value); }, automatic_width);
  take_inputs(std::move(given), {});
}

std::vector<double> Parameters::given_inputs() const {
  std::vector<double> given = inputs_;
  for (const auto& [width, fault] : automatic_) given[width] = automatic_width;
  return given;
}

void Parameters::take_inputs(std::vector<double> given, const Location& where) {
  automatic_.clear();
  for (int input = 0; input < std::ssize(given); ++input) {
    if (given[input] != automatic_width) continue;
    given[input] = std::numeric_limits<double>::quiet_NaN();
    automatic_.emplace(input, "");
  }
  update(std::move(given), where);
}

std::vector<int> Parameters::open_widths() const {
  std::vector<int> open;
  for (const auto& [width, fault] : automatic_)
    if (std::isnan(inputs_[width]) && fault.empty()) open.push_back(width);
  return open;
}

void Parameters::fill_widths(const std::map<int, ComputedWidth>& widths) {
  if (widths.empty()) return;
  std::vector<double> inputs = inputs_;
  for (const auto& [width, computed] : widths) {
    automatic_.at(width) = computed.fault;
    inputs[width] = computed.fault.empty() ? computed.value : std::numeric_limits<double>::quiet_NaN();
  }
  update(std::move(inputs), {});
}

void Parameters::reopen_widths() {
  if (open_widths().size() < automatic_.size()) take_inputs(given_inputs(), {});
}

void Parameters::update(std::vector<double> inputs, const Location& where) {
  const ParameterTable& table = model_->parameters;
  if (input_alpha_s(table, inputs) < 0) throw UserError(where, "alpha_s must not be negative");
  std::vector<Series> values = evaluate_parameters(table, inputs);
  running_ = Running::find(table, inputs, values);
  const MovedParameters moved(table, values_, values);
  couplings_.resize(model_->couplings.size());
  for (std::size_t i = 0; i < couplings_.size(); ++i) {
    const Expression& formula = model_->couplings[i].formula;
    if (moved.reach(formula)) couplings_[i] = evaluate_formula(formula, table, values);
  }
  inputs_ = std::move(inputs);
  values_ = std::move(values);
}

void Parameters::check_assumptions(const Parameters& before, const Location& where, bool is_record) const {
  constexpr double negligible = 1e-13;
  const ParameterTable& table = model_->parameters;
  const double strong_coupling = input_strong_coupling(table, inputs_);
  const auto sides = [&](const Assumption& assumption, const Parameters& point) {
    return std::pair(evaluate_formula(assumption.left, table, point.values_).at(strong_coupling),
                     evaluate_formula(assumption.right, table, point.values_).at(strong_coupling));
  };
  const MovedParameters moved(table, before.values_, values_);
  for (const Assumption& assumption : model_->assumptions) {
    if (!moved.reach(assumption.left) && !moved.reach(assumption.right)) continue;
    const auto [left, right] = sides(assumption, *this);
    if (!std::isgreater(std::abs(left - right), negligible) || agree(left, right)) continue;
    if (sides(assumption, before) == std::pair(left, right)) continue;
    const std::string fault =
        fmt::format("the restriction of {} has built in that {}, but these values say otherwise",
                    model_->name, assumption.claim);
    if (!is_record) throw UserError(where, "{}; import another restriction, or -full", fault);
    return spdlog::warn("{}{}; the restriction holds", where.prefix(), fault);
  }
}

void Parameters::check_width(int particle, const Location& where) const {
  const Particle& entry = model_->particles[particle];
  const auto value = [&](std::optional<int> index) {
    return index ? values_[*index].coefficient(0).real() : 0;
  };
  // A fermion's negative mass is a phase convention, in which the width may take part.
  const bool sign_is_free =
      is_majorana(*model_, particle) || (entry.is_fermion() && std::isless(value(entry.mass), 0));
  if (!entry.width || sign_is_free || !std::isless(value(entry.width), 0)) return;
  throw UserError(where, "{}, the width of {}, must not be negative, but is {}",
                  model_->parameters.entries[*entry.width].name, entry.name, value(entry.width));
}

void Parameters::check_widths(const Parameters& before, const std::function<Location(int)>& place_of) const {
  for (int particle = 0; std::cmp_less(particle, model_->particles.size()); ++particle) {
    const std::optional<int> width = model_->particles[particle].width;
    if (width && inputs_[*width] != before.inputs_[*width]) check_width(particle, place_of(*width));
  }
}

void Parameters::read_card(const std::filesystem::path& file, CardRules rules) {
  parse_card(read_text_file(file, largest_param_card), file.string(), rules);
}

void Parameters::parse_card(std::string_view text, const std::string& name, CardRules rules) {
  const SlhaCard card(text, name);
  const std::vector<Parameter>& entries = model_->parameters.entries;
  std::vector<double> inputs = given_inputs();
  std::vector<const Parameter*> missing;
  std::vector<std::string> defaults;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Parameter& parameter = entries[i];
    if (parameter.role != Role::input) continue;
    if (const auto value = card.number(parameter)) {
      inputs[i] = *value;
    } else if (parameter.block == "loop") {
      continue;
    } else if (rules.may_lack_inputs) {
      const bool is_open = std::isnan(parameter.value);
      inputs[i] = is_open ? automatic_width : parameter.value;
      defaults.push_back(parameter.name + " = " + (is_open ? "Auto" : fmt::to_string(parameter.value)));
    } else {
      missing.push_back(&parameter);
    }
  }
  card.report_missing(missing);
  Parameters next = *this;
  next.take_inputs(std::move(inputs), {name});
  if (!rules.is_record) {
    next.check_widths(*this, [&](int width) {
      const std::vector<SlhaCard::Entry>& given = card.entries(entries[width]);
      return given.empty() ? Location{name} : given[0].where;
    });
  }
  check_restricted_entries(*model_, card, next.values_, rules.is_record);
  next.check_assumptions(*this, {name}, rules.is_record);
  if (!defaults.empty())
    spdlog::warn("{}: the card lacks inputs of {}, which keep their defaults: {}", name, model_->name,
                 fmt::join(defaults, ", "));
  *this = std::move(next);
}

void Parameters::set(std::string_view name, double value, const Location& where) {
  set({&name, 1}, std::span(&value, 1), where);
}

void Parameters::set(std::span<const std::string_view> names, std::span<const double> values,
                     const Location& where) {
  FJ_CHECK(names.size() == values.size());
  std::vector<double> inputs = given_inputs();
  for (std::size_t k = 0; k < names.size(); ++k) {
    for (const int input : inputs_named(*model_, names[k], "set", where)) {
      const Parameter& parameter = model_->parameters.entries[input];
      if (values[k] == automatic_width && !parameter.may_be_automatic())
        throw UserError(where, "{} must be a finite number; only a width can be Auto", parameter.name);
      if (values[k] != automatic_width && !std::isfinite(values[k]))
        throw UserError(where, "{} must be a finite number, not {}", parameter.name, values[k]);
      inputs[input] = values[k];
    }
  }
  Parameters next = *this;
  next.take_inputs(std::move(inputs), where);
  next.check_widths(*this, [&where](int /*width*/) { return where; });
  next.check_assumptions(*this, where, false);
  *this = std::move(next);
}

void Parameters::check_finite(std::complex<double> value, std::string_view name,
                              const Location& where) const {
  if (std::isfinite(value.real()) && std::isfinite(value.imag())) return;
  // The likeliest cause is the width of that name, and then one that has failed.
  std::optional<std::tuple<bool, bool, int>> cause;
  for (const auto& [width, fault] : automatic_) {
    const std::tuple rank(model_->parameters.entries[width].name != name, fault.empty(), width);
    if (std::isnan(inputs_[width])) cause = std::min(rank, cause.value_or(rank));
  }
  if (cause) {
    const auto [is_another, is_open, width] = *cause;
    throw UserError({}, "{}{} is Auto, {}", is_another ? fmt::format("{} has no value: ", name) : "",
                    describe_entry(model_->parameters.entries[width]),
                    is_open ? "and cannot be computed for this use; write the number in the param card"
                            : "but " + automatic_.at(width));
  }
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
  if (running_)
    running_->check(model_->parameters, {Expression::Kind::name, entry.name, {}}, value, entry.name);
  return value.coefficient(0).real();
}

double Parameters::mass(int particle) const {
  return real_value(model_->particles.at(after_substitution(substitution_.particles, particle)).mass);
}

bool Parameters::has_width(int particle) const {
  const std::optional<int> width =
      model_->particles.at(after_substitution(substitution_.particles, particle)).width;
  return width && values_[*width].coefficient(0) != 0.0;
}

Parameters Parameters::substituted(Substitution substitution) const {
  Parameters copy = *this;
  copy.substitution_ = std::move(substitution);
  return copy;
}

double Parameters::width(int particle) const {
  particle = after_substitution(substitution_.particles, particle);
  const Particle& entry = model_->particles.at(particle);
  const double value = real_value(entry.width);
  check_width(particle, entry.where);
  return is_majorana(*model_, particle) && value != 0 ? std::copysign(value, real_value(entry.mass)) : value;
}

std::complex<double> Parameters::coupling(int coupling, int part) const {
  int sign = 1;
  if (const auto other = substitution_.couplings.find(coupling); other != substitution_.couplings.end())
    std::tie(coupling, sign) = other->second;
  const Coupling& entry = model_->couplings.at(coupling);
  if (!entry.refusal.empty()) throw UserError(entry.where, "{}", entry.refusal);
  const std::complex<double> value = couplings_[coupling].coefficient(entry.parts.at(part).strong_power);
  check_finite(value, entry.name, entry.where);
  if (running_)
    running_->check(model_->parameters, entry.formula, couplings_[coupling], "the coupling " + entry.name);
  return sign < 0 ? -value : value;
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
  if (running_)
    running_->check(model_->parameters, formula, value,
                    fmt::format("the formula at {}:{}", where.file, where.line));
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
    rows.push_back({parameter.name, value, parameter.block, parameter.codes, adjustable,
                    is_automatic(static_cast<int>(i))});
  }
  return rows;
}

}  // namespace feynjit
