#include "ir/model/formula_expander.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "ir/model/evaluator.h"

namespace feynjit {
namespace {

using NodeKind = Expression::Kind;

ExpandedFormula only_constant(Expression formula) {
  ExpandedFormula constant;
  constant.terms.emplace(InputProduct(), std::move(formula));
  return constant;
}

Expression numeral(const char* text) { return {NodeKind::number, text, {}}; }

bool has_input(const ExpandedFormula& formula) { return formula.some_input().has_value(); }

std::size_t count_nodes(const Expression& formula) {
  std::size_t count = 1;
  for (const Expression& operand : formula.operands) count += count_nodes(operand);
  return count;
}

/// The node on the constant terms of its operands.
ExpandedFormula on_constants(const Expression& node, const std::vector<ExpandedFormula>& operands) {
  Expression formula{node.kind, node.text, {}};
  for (const ExpandedFormula& operand : operands) formula.operands.push_back(operand.constant());
  return only_constant(std::move(formula));
}

/// One of the operands must have an input.
ExpandedFormula no_polynomial(const std::vector<ExpandedFormula>& operands, std::string cause) {
  const ExpandedFormula& culprit = *std::ranges::find_if(operands, has_input);
  if (culprit.fault) return culprit;
  return {{}, NotPolynomial{culprit.some_input().value_or(0), std::move(cause)}};
}

/// For an operation that is linear over the reals, since the inputs are real.
ExpandedFormula on_each_term(ExpandedFormula formula, NodeKind kind, const std::string& text,
                             const std::vector<Expression>& further_operands = {}) {
  for (auto& [product, coefficient] : formula.terms) {
    Expression outer{kind, text, further_operands};
    outer.operands.insert(outer.operands.begin(), std::move(coefficient));
    coefficient = std::move(outer);
  }
  return formula;
}

ExpandedFormula sum_of_formulas(std::vector<ExpandedFormula> summands) {
  ExpandedFormula sum;
  for (ExpandedFormula& summand : summands) {
    if (summand.fault) return std::move(summand);
    for (auto& [product, coefficient] : summand.terms) {
      sum.terms[product].kind = NodeKind::sum;
      sum.terms[product].operands.push_back(std::move(coefficient));
    }
  }
  for (auto& [product, coefficient] : sum.terms) {
    if (coefficient.operands.size() == 1) coefficient = Expression(std::move(coefficient.operands[0]));
  }
  return sum;
}

ExpandedFormula choice_of_formulas(std::vector<ExpandedFormula> operands) {
  if (has_input(operands[0])) return no_polynomial(operands, "through a condition");
  ExpandedFormula chosen;
  for (const int branch : {1, 2}) {
    if (operands[branch].fault) return operands[branch];
    for (auto& [product, coefficient] : operands[branch].terms) {
      const Expression blank{NodeKind::conditional, "", {operands[0].constant(), numeral("0"), numeral("0")}};
      chosen.terms.try_emplace(product, blank).first->second.operands[branch] = std::move(coefficient);
    }
  }
  return chosen;
}

}  // namespace

std::optional<int> ExpandedFormula::some_input() const {
  if (fault) return fault->input;
  if (terms.empty() || terms.rbegin()->first.empty()) return std::nullopt;
  return terms.rbegin()->first[0];
}

Expression ExpandedFormula::constant() const {
  const auto found = terms.find({});
  return found != terms.end() ? found->second : numeral("0");
}

FormulaExpander::FormulaExpander(ParameterTable& table, std::span<const int> inputs) : table_(table) {
  for (int place = 0; place < std::ssize(inputs); ++place) {
    table.entries[inputs[place]].role = Parameter::Role::frozen;
    table.entries[inputs[place]].value = 0;
    parameters_[inputs[place]].terms[{place}] = numeral("1");
  }
  values_ = evaluate_parameters(table, table.defaults());
}

Series FormulaExpander::value(const Expression& formula) const {
  return evaluate_formula(formula, table_, values_);
}

ExpandedFormula FormulaExpander::expand(const Expression& formula) {
  if (depth_ == 0) steps_ = 0;
  ExpandedFormula expanded = visit(formula, {});
  if (has_input(expanded)) drop_zeros(expanded);
  return expanded;
}

const ExpandedFormula& FormulaExpander::parameter(int index) {
  const Parameter& entry = table_.entries[index];
  // One that is defined through itself finds this, and has no value anyway.
  const auto [place, is_new] =
      parameters_.try_emplace(index, only_constant({NodeKind::name, entry.name, {}}));
  if (!is_new) return place->second;
  if (entry.role == Parameter::Role::dependent) {
    place->second = dependent_parameter(index);
  } else if (entry.role == Parameter::Role::merged) {
    const ExpandedFormula& tied = parameter(entry.merged_into);
    place->second = entry.sign < 0 ? on_each_term(tied, NodeKind::negate, "") : tied;
  }
  return place->second;
}

ExpandedFormula FormulaExpander::dependent_parameter(int index) {
  const Parameter entry = table_.entries[index];  // the table grows meanwhile
  ExpandedFormula expanded = expand(entry.formula);
  const Expression itself{NodeKind::name, entry.name, {}};
  if (!has_input(expanded)) return only_constant(itself);
  for (auto& [product, coefficient] : expanded.terms)
    coefficient = product.empty() ? Expression(itself) : named(std::move(coefficient), entry.real);
  return expanded;
}

Expression FormulaExpander::named(Expression formula, bool is_real) {
  const std::string name = fmt::format("(coefficient {})", table_.entries.size());
  values_.push_back(is_real ? real_part(value(formula)) : value(formula));
  table_.add({.name = name, .real = is_real, .formula = std::move(formula)});
  return {NodeKind::name, name, {}};
}

void FormulaExpander::drop_zeros(ExpandedFormula& formula) const {
  std::erase_if(formula.terms, [this](const auto& term) { return value(term.second).is_fixed_zero(); });
}

ExpandedFormula FormulaExpander::visit(const Expression& node, const Frame& frame) {
  constexpr int max_depth = 500, max_steps = 2'000'000;
  if (++depth_ > max_depth || ++steps_ > max_steps)
    throw UserError({},
                    "the model's functions or parameters refer to each other too deeply for a polynomial");
  std::vector<ExpandedFormula> operands;
  operands.reserve(node.operands.size());
  for (const Expression& operand : node.operands) operands.push_back(visit(operand, frame));
  ExpandedFormula result = combine(node, std::move(operands), frame);
  // Each use copies a coefficient, so a long one gets a name.
  constexpr std::size_t most_nodes = 64;
  for (auto& [product, coefficient] : result.terms) {
    if (count_nodes(coefficient) > most_nodes) coefficient = named(std::move(coefficient), false);
  }
  --depth_;
  return result;
}

ExpandedFormula FormulaExpander::combine(const Expression& node, std::vector<ExpandedFormula> operands,
                                         const Frame& frame) {
  if (node.kind == NodeKind::name) return variable(node, frame);
  // Inside a model's own `sqrt`, that name means cmath's.
  if (const auto own = table_.functions.find(node.text);
      node.kind == NodeKind::call && own != table_.functions.end() && &own->second != frame.function) {
    const Function& function = own->second;
    const bool is_callable = function.refusal.empty() && function.arguments.size() == operands.size();
    ExpandedFormula body = is_callable ? visit(function.body, {&function, operands}) : ExpandedFormula();
    return has_input(body) ? body : on_constants(node, operands);
  }
  if (std::ranges::none_of(operands, has_input)) return on_constants(node, operands);
  switch (node.kind) {
    case NodeKind::call:
      return call(node, std::move(operands));
    case NodeKind::negate:
      return on_each_term(std::move(operands[0]), node.kind, "");
    case NodeKind::sum:
      return sum_of_formulas(std::move(operands));
    case NodeKind::product:
      return multiply(std::move(operands[0]), std::move(operands[1]));
    case NodeKind::quotient:
      if (!has_input(operands[1]))
        return on_each_term(std::move(operands[0]), node.kind, "", {operands[1].constant()});
      return multiply(std::move(operands[0]), no_polynomial({operands[1]}, "through a denominator"));
    case NodeKind::power:
      return raise(node, std::move(operands), frame);
    case NodeKind::conditional:
      return choice_of_formulas(std::move(operands));
    default:
      return no_polynomial(operands, "through a condition");
  }
}

ExpandedFormula FormulaExpander::variable(const Expression& node, const Frame& frame) {
  for (std::size_t k = 0; k < frame.arguments.size(); ++k) {
    if (frame.function->arguments[k] == node.text) return frame.arguments[k];
  }
  const std::optional<int> index = table_.find(node.text);
  return index ? parameter(*index) : only_constant(node);
}

ExpandedFormula FormulaExpander::call(const Expression& node, std::vector<ExpandedFormula> arguments) {
  constexpr std::array<std::string_view, 8> linear = {
      "real", "re", "float", "imag", "im", "conjugate", "complexconjugate", "complex"};
  if (arguments.size() == 1 && std::ranges::count(linear, node.text) > 0)
    return on_each_term(std::move(arguments[0]), node.kind, node.text);
  if (arguments.size() != 2 || node.text != "complex")
    return no_polynomial(arguments, fmt::format("through '{}'", node.text));
  arguments[1] = multiply(only_constant(numeral("1j")), std::move(arguments[1]));
  return sum_of_formulas(std::move(arguments));
}

ExpandedFormula FormulaExpander::multiply(ExpandedFormula a, ExpandedFormula b) {
  for (ExpandedFormula* factor : {&a, &b}) {
    drop_zeros(*factor);
    if (factor->terms.empty() && !factor->fault) return {};
  }
  if (a.fault || b.fault) return a.fault ? a : b;
  std::vector<ExpandedFormula> summands;
  for (const auto& [left, left_coefficient] : a.terms) {
    for (const auto& [right, right_coefficient] : b.terms) {
      const InputProduct product = times(left, right);
      if (product.size() > highest_degree)
        return {{}, NotPolynomial{product[0], "in a term of higher degree"}};
      summands.emplace_back().terms[product] = {NodeKind::product, "", {left_coefficient, right_coefficient}};
    }
  }
  return sum_of_formulas(std::move(summands));
}

ExpandedFormula FormulaExpander::raise(const Expression& node, std::vector<ExpandedFormula> operands,
                                       const Frame& frame) {
  const Series exponent = value(operands[1].constant());
  const std::complex<double> power = exponent.coefficient(0);
  if (has_input(operands[1]) || !exponent.is_constant() || !exponent.is_fixed() || power.real() < 0 ||
      power != std::round(power.real()))
    return no_polynomial(operands, "through a root, an inverse or an exponent");
  // The square of a modulus is a polynomial, though the modulus is none.
  if (const Expression& base = node.operands[0];
      power == 2. && base.kind == NodeKind::call && base.text == "abs" && base.operands.size() == 1) {
    const ExpandedFormula inner = visit(base.operands[0], frame);
    return multiply(inner, on_each_term(inner, NodeKind::call, "conjugate"));
  }
  ExpandedFormula result = only_constant(numeral("1"));
  for (int k = 0; k < power.real() && k <= static_cast<int>(highest_degree); ++k)
    result = multiply(std::move(result), operands[0]);
  return result;
}

}  // namespace feynjit
