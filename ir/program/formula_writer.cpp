#include "ir/program/formula_writer.h"

#include <algorithm>
#include <cmath>

#include "ir/model/builtin_functions.h"
#include "ir/model/evaluator.h"
#include "ir/program/complex_functions.h"

namespace feynjit {

FormulaWriter::FormulaWriter(const Parameters& parameters, const VariedInputs& inputs, int first_slot)
    : parameters_(parameters), first_slot_(first_slot) {
  std::vector<double> given;
  for (const ParameterInfo& info : parameters.list()) given.push_back(info.value.real());
  values_ = evaluate_parameters(table_, given);
  for (int column = 0; const int input : inputs.of_events)
    variables_[input] = builder_.load({Source::Kind::input, 0, column++});
  for (const int input : inputs.wrt) {
    if (!variables_.contains(input)) variables_[input] = slot_with(given[input]);
  }
  if (table_.alpha_s) variables_.erase(*table_.alpha_s);
}

Value FormulaWriter::slot_with(double value) {
  numbers_.push_back(value);
  return builder_.load({Source::Kind::slot, 0, first_slot_ + static_cast<int>(numbers_.size()) - 1});
}

Value FormulaWriter::number(double value) { return value == 0 ? Value() : slot_with(value); }

Complex FormulaWriter::number(std::complex<double> value) {
  return {number(value.real()), number(value.imag())};
}

Value FormulaWriter::variable(int input) const {
  const auto found = variables_.find(input);
  return found == variables_.end() ? Value() : found->second;
}

std::optional<Complex> FormulaWriter::formula(const Expression& expression, int strong_power,
                                              const Location& where) {
  where_ = where;
  Operand result = visit(expression, {});
  if (!result.varying) return std::nullopt;
  return (*result.varying)[strong_power];
}

std::optional<Complex> FormulaWriter::coupling(int coupling, int part) {
  const auto [entry, is_new] = known_couplings_.try_emplace({coupling, part});
  const Coupling& own = parameters_.model().couplings[coupling];
  if (is_new) entry->second = formula(own.formula, own.parts[part].strong_power, own.where);
  return entry->second;
}

std::optional<Value> FormulaWriter::real_parameter(std::optional<int> index) {
  if (!index) return std::nullopt;
  where_ = table_.entries[*index].where;
  const Operand& own = parameter(*index);
  return own.varying ? std::optional(single(own).second.re) : std::nullopt;
}

const FormulaWriter::Operand& FormulaWriter::parameter(int index) {
  const auto [entry, is_new] = known_parameters_.try_emplace(index, Operand{values_[index]});
  Operand& own = entry->second;
  if (!is_new || !own.known.refusal.empty() || index == table_.alpha_s) return own;
  const Parameter& given = table_.entries[index];
  if (given.role == Parameter::Role::dependent) {
    own.varying = visit(given.formula, {}).varying;
    if (own.varying && given.real) {
      for (auto& [power, factor] : *own.varying) factor.im = {};
    }
  } else if (given.role != Parameter::Role::frozen) {
    const bool is_merged = given.role == Parameter::Role::merged;
    if (const Value input = variable(is_merged ? given.merged_into : index); !input.is_zero())
      own.varying = Powers{{0, {is_merged && given.sign < 0 ? -input : input, {}}}};
  }
  return own;
}

FormulaWriter::Powers FormulaWriter::powers(const Operand& operand) {
  if (operand.varying) return *operand.varying;
  Powers all;
  for (const auto& [power, value, is_fixed] : operand.known.terms) {
    const std::optional<Number> exact = is_fixed ? Number::recognise(value) : std::nullopt;
    all[power] = exact && exact->is_unit() ? builder_.complex_constant(*exact) : number(value);
  }
  return all;
}

std::pair<int, Complex> FormulaWriter::single(const Operand& operand) {
  const Powers all = powers(operand);
  return all.empty() ? std::pair(0, Complex()) : std::pair<int, Complex>(*all.begin());
}

FormulaWriter::Operand FormulaWriter::visit(const Expression& node, const Frame& frame) {
  using Kind = Expression::Kind;
  // Only in a part without a value, which the formula does not use.
  constexpr int most_depth = 500, most_steps = 2'000'000;
  if (depth_ == 0) steps_ = 0;
  if (depth_ >= most_depth || ++steps_ > most_steps) return {Series::refused("it is too deep")};
  if (node.kind == Kind::number || node.kind == Kind::string)
    return {evaluate_formula(node, table_, values_)};
  std::vector<Operand> operands;
  ++depth_;
  for (const Expression& operand : node.operands) operands.push_back(visit(operand, frame));
  Operand result;
  if (node.kind == Kind::name) result = name(node, frame);
  if (node.kind == Kind::call) result = call(node.text, operands, frame);
  --depth_;
  if (node.kind == Kind::negate) return product({Series::constant(-1)}, operands[0]);
  if (node.kind == Kind::product) return product(operands[0], operands[1]);
  if (node.kind == Kind::quotient) return quotient(operands[0], operands[1]);
  if (node.kind == Kind::power) return raised(operands[0], operands[1]);
  if (node.kind == Kind::comparison) return comparison(node.text, operands[0], operands[1]);
  if (node.kind == Kind::conditional) return choice(operands[0], operands[1], operands[2]);
  if (node.kind == Kind::sum) {
    for (const Operand& operand : operands) result = sum(result, operand);
  }
  return result;
}

FormulaWriter::Operand FormulaWriter::name(const Expression& node, const Frame& frame) {
  for (std::size_t k = 0; k < frame.arguments.size(); ++k) {
    if (frame.function->arguments[k] == node.text) return frame.arguments[k];
  }
  if (const std::optional<int> index = table_.find(node.text)) return parameter(*index);
  return {evaluate_formula(node, table_, values_)};
}

FormulaWriter::Operand FormulaWriter::call(const std::string& function, const std::vector<Operand>& arguments,
                                           const Frame& frame) {
  if (const auto own = table_.functions.find(function);
      own != table_.functions.end() && &own->second != frame.function) {
    if (own->second.arguments.size() != arguments.size()) return {Series::refused("it is no such call")};
    return visit(own->second.body, {&own->second, arguments});
  }
  if (std::ranges::none_of(arguments, [](const Operand& each) { return each.varying.has_value(); })) {
    std::vector<Series> known;
    for (const Operand& argument : arguments) known.push_back(argument.known);
    return {call_builtin(function, known)};
  }
  if (arguments.size() == 1 && function == "sqrt") return raised(arguments[0], {Series::constant(0.5)});
  if (arguments.size() == 2 && function == "pow") return raised(arguments[0], arguments[1]);
  if (arguments.size() == 2 && function == "complex")
    return sum(arguments[0], product({Series::constant({0, 1})}, arguments[1]));
  // The functions that take powers of g_s act on each by itself.
  Powers result = powers(arguments[0]);
  if (result.empty()) result[0] = {};
  std::vector<Complex> numbers(1);
  for (const Operand& argument : std::span(arguments).subspan(1)) numbers.push_back(single(argument).second);
  for (auto& [power, factor] : result) {
    numbers[0] = factor;
    const std::optional<Complex> value = call_function(builder_, function, numbers);
    if (!value)
      throw UserError(where_, "a varying input goes through '{}', which is not supported", function);
    factor = *value;
  }
  return {.varying = std::move(result)};
}

FormulaWriter::Operand FormulaWriter::sum(const Operand& a, const Operand& b) {
  if (!a.varying && !b.varying) return {a.known + b.known};
  Powers all = powers(a);
  for (const auto& [power, factor] : powers(b)) all[power] = all[power] + factor;
  return {.varying = std::move(all)};
}

FormulaWriter::Operand FormulaWriter::product(const Operand& a, const Operand& b) {
  if (!a.varying && !b.varying) return {a.known * b.known};
  const Powers left = powers(a), right = powers(b);
  if (left.empty() || right.empty()) return {};
  Powers all;
  for (const auto& [first, x] : left) {
    for (const auto& [second, y] : right) all[first + second] = multiply_add(x, y, all[first + second]);
  }
  return {.varying = std::move(all)};
}

FormulaWriter::Operand FormulaWriter::quotient(const Operand& a, const Operand& b) {
  if (!b.varying) return a.varying ? product(a, {Series::constant(1) / b.known}) : Operand{a.known / b.known};
  const auto [power, divisor] = single(b);
  const Complex factor = divisor.is_zero() ? Complex{number(NAN), {}} : inverse(builder_, divisor);
  return product(a, {.varying = Powers{{-power, factor}}});
}

FormulaWriter::Operand FormulaWriter::raised(const Operand& base, const Operand& exponent) {
  if (!base.varying && !exponent.varying) return {power(base.known, exponent.known)};
  constexpr double most_factors = 64;
  const std::complex<double> known = exponent.varying ? NAN : exponent.known.coefficient(0);
  const double halves = 2 * std::abs(known.real());
  if (known.imag() != 0 || halves != std::round(halves) || halves > 2 * most_factors) {
    const auto [strong_power, factor] = single(base);
    const int of_result = exponent.varying ? 0 : static_cast<int>(std::round(strong_power * known.real()));
    return {.varying = Powers{{of_result, complex_power(builder_, factor, single(exponent).second)}}};
  }
  Operand result{Series::constant(1)};
  for (int k = 0; k < static_cast<int>(halves) / 2; ++k) result = product(result, base);
  if (static_cast<int>(halves) % 2 == 1) {
    const auto [strong_power, factor] = single(base);
    result = product(result, {.varying = Powers{{strong_power / 2, complex_root(builder_, factor)}}});
  }
  return known.real() < 0 ? quotient({Series::constant(1)}, result) : result;
}

FormulaWriter::Operand FormulaWriter::comparison(const std::string& relation, const Operand& a,
                                                 const Operand& b) {
  if (relation == "and") return choice(a, b, a);
  if (relation == "or") return choice(a, a, b);
  if (!a.varying && !b.varying) {
    const std::complex<double> x = a.known.coefficient(0), y = b.known.coefficient(0);
    const bool is_ordered =
        (relation[0] == '<' && x.real() < y.real()) || (relation[0] == '>' && x.real() > y.real());
    const bool holds = relation == "!=" ? x != y : is_ordered || (relation.ends_with('=') && x == y);
    return {Series::constant(holds ? 1 : 0, false)};
  }
  const Complex left = single(a).second, excess = left + -single(b).second;
  const Value one = builder_.constant(1), distance = size_of_parts(excess);
  Value holds = relation.ends_with('=') ? select_positive(distance, {}, one) : Value();
  if (relation == "!=") holds = select_positive(distance, one, {});
  if (relation[0] == '<') holds = select_positive(-excess.re, one, holds);
  if (relation[0] == '>') holds = select_positive(excess.re, one, holds);
  return {.varying = Powers{{0, {holds, {}}}}};
}

FormulaWriter::Operand FormulaWriter::choice(const Operand& condition, const Operand& then,
                                             const Operand& otherwise) {
  if (!condition.varying) return condition.known.coefficient(0) != 0.0 ? then : otherwise;
  const Value holds = size_of_parts(single(condition).second);
  Powers all = powers(then), others = powers(otherwise);
  for (const auto& entry : others) all.try_emplace(entry.first);
  for (auto& [power, factor] : all) {
    factor = {select_positive(holds, factor.re, others[power].re),
              select_positive(holds, factor.im, others[power].im)};
  }
  return {.varying = std::move(all)};
}

}  // namespace feynjit
