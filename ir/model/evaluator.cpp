#include "ir/model/evaluator.h"

#include <cfenv>
#include <functional>
#include <numbers>
#include <numeric>
#include <utility>

#include "ir/model/builtin_functions.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

using Kind = Expression::Kind;
using Lookup = std::function<Series(int parameter)>;

constexpr double four_pi = 4 * std::numbers::pi;

/// A branch that is not taken may divide by zero, and the host may trap on that.
class QuietArithmetic {
 public:
  QuietArithmetic() { std::feholdexcept(&saved_); }
  ~QuietArithmetic() { std::fesetenv(&saved_); }
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;

 private:
  std::fenv_t saved_{};
};

Series literal(std::string_view text) {
  const bool imaginary = text.ends_with('j') || text.ends_with('J');
  const auto value = parse_double(text.substr(0, text.size() - (imaginary ? 1 : 0)));
  if (!value) return Series::refused(fmt::format("its number {} is out of range", text));
  return Series::constant(imaginary ? std::complex(0.0, *value) : *value);
}

Series choose(const Series& condition, Series if_true, Series if_false) {
  if (!condition.refusal.empty()) return condition;
  if (!condition.is_constant()) return Series::not_polynomial("a condition");
  if (condition.coefficient(0) == 0.0) std::swap(if_true, if_false);
  return condition.is_fixed() ? if_true : either(std::move(if_true), std::move(if_false));
}

Series compare(std::string_view relation, const Series& a, const Series& b) {
  if (relation == "and") return choose(a, b, a);
  if (relation == "or") return choose(a, a, b);
  if (!a.refusal.empty()) return a;
  if (!b.refusal.empty()) return b;
  if (!a.is_constant() || !b.is_constant()) return Series::not_polynomial("a comparison");
  const std::complex<double> x = a.coefficient(0);
  const std::complex<double> y = b.coefficient(0);
  bool holds = relation.ends_with('=') && x == y;
  if (relation == "!=") holds = x != y;
  if (relation.starts_with('<')) holds = holds || x.real() < y.real();
  if (relation.starts_with('>')) holds = holds || x.real() > y.real();
  return Series::constant(holds ? 1 : 0, a.is_fixed() && b.is_fixed());
}

class Evaluator {
 public:
  Evaluator(const ParameterTable& table, Lookup lookup) : table_(table), lookup_(std::move(lookup)) {}

  Series evaluate(const Expression& formula) {
    if (depth_ == 0) steps_ = 0;
    return visit(formula, {});
  }

 private:
  /// A call of one of the model's functions.
  struct Frame {
    const Function* function = nullptr;
    std::vector<Series> arguments;
  };

  Series visit(const Expression& node, const Frame& frame) {
    constexpr int max_depth = 500;
    constexpr int max_steps = 2'000'000;
    if (depth_ >= max_depth || steps_ >= max_steps)
      return Series::refused("its functions or parameters refer to each other too deeply");
    ++steps_;
    ++depth_;
    Series value = compute(node, frame);
    --depth_;
    return value;
  }

  Series compute(const Expression& node, const Frame& frame) {
    std::vector<Series> operands;
    operands.reserve(node.operands.size());
    for (const Expression& operand : node.operands) operands.push_back(visit(operand, frame));
    switch (node.kind) {
      case Kind::number:
        return literal(node.text);
      case Kind::name:
        return variable(node.text, frame);
      case Kind::string:
        return Series::refused(fmt::format("it has the text '{}' in place of a number", node.text));
      case Kind::call:
        return call(node.text, std::move(operands), frame);
      case Kind::negate:
        return -std::move(operands[0]);
      case Kind::sum:
        return std::accumulate(operands.begin(), operands.end(), Series());
      case Kind::product:
        return operands[0] * operands[1];
      case Kind::quotient:
        return operands[0] / operands[1];
      case Kind::power:
        return power(operands[0], operands[1]);
      case Kind::comparison:
        return compare(node.text, operands[0], operands[1]);
      case Kind::conditional:
        break;
    }
    return choose(operands[0], std::move(operands[1]), std::move(operands[2]));
  }

  Series variable(const std::string& name, const Frame& frame) {
    for (std::size_t i = 0; i < frame.arguments.size(); ++i)
      if (frame.function->arguments[i] == name) return frame.arguments[i];
    if (const auto parameter = table_.find(name)) return lookup_(*parameter);
    if (name == "pi") return Series::constant(std::numbers::pi);
    if (name == "True") return Series::constant(1);
    if (name == "False" || name == "ZERO") return {};
    return Series::refused(fmt::format("it uses the unknown name '{}'", name));
  }

  Series call(const std::string& name, std::vector<Series> arguments, const Frame& frame) {
    const auto own = table_.functions.find(name);
    // Inside a model's own `sqrt`, that name means cmath's.
    if (own == table_.functions.end() || &own->second == frame.function) return call_builtin(name, arguments);
    const Function& function = own->second;
    if (!function.refusal.empty())
      return Series::refused(fmt::format("it calls '{}', which cannot be read ({})", name, function.refusal));
    if (function.arguments.size() != arguments.size())
      return Series::refused(fmt::format("it calls '{}' with {} argument(s) instead of {}", name,
                                         arguments.size(), function.arguments.size()));
    return visit(function.body, {&function, std::move(arguments)});
  }

  const ParameterTable& table_;
  Lookup lookup_;
  int depth_ = 0, steps_ = 0;
};

/// Models define g_s as 2 sqrt(alpha_s) sqrt(pi), which misses the variable itself by a rounding error.
Series with_exact_strong_coupling(Series value) {
  constexpr double rounding = 1e-15;
  if (value.terms.size() != 1) return value;
  Series::Term& term = value.terms[0];
  if (term.power == 1 && term.fixed && std::abs(term.value - 1.0) < rounding) term.value = 1;
  return value;
}

/// Evaluates each parameter once, when it is first needed: the table need not be in order.
class TableEvaluator {
 public:
  TableEvaluator(const ParameterTable& table, const std::vector<double>& inputs)
      : table_(table),
        inputs_(inputs),
        evaluator_(table, [this](int index) { return value(index); }),
        values_(table.entries.size()),
        started_(table.entries.size()) {}

  std::vector<Series> all() && {
    for (int i = 0; std::cmp_less(i, values_.size()); ++i) value(i);
    return std::move(values_);
  }

 private:
  const Series& value(int index) {
    if (!started_[index]) {
      started_[index] = true;
      values_[index] =
          Series::refused(fmt::format("'{}' is defined through itself", table_.entries[index].name));
      values_[index] = compute(index);
    }
    return values_[index];
  }

  Series compute(int index) {
    const Parameter& parameter = table_.entries[index];
    if (index == table_.alpha_s) return {{{2, 1 / four_pi, true}}, {}};
    switch (parameter.role) {
      case Parameter::Role::input:
        return Series::constant(inputs_[index], false);
      case Parameter::Role::frozen:
        return Series::constant(parameter.value);
      case Parameter::Role::merged:
        return Series::constant(parameter.sign * inputs_[parameter.merged_into], false);
      case Parameter::Role::dependent:
        break;
    }
    Series result = evaluator_.evaluate(parameter.formula);
    return with_exact_strong_coupling(parameter.real ? real_part(std::move(result)) : std::move(result));
  }

  const ParameterTable& table_;
  const std::vector<double>& inputs_;
  Evaluator evaluator_;
  std::vector<Series> values_;
  std::vector<bool> started_;
};

}  // namespace

std::vector<Series> evaluate_parameters(const ParameterTable& table, const std::vector<double>& inputs) {
  const QuietArithmetic quiet;
  return TableEvaluator(table, inputs).all();
}

Series evaluate_formula(const Expression& formula, const ParameterTable& table,
                        const std::vector<Series>& values) {
  const QuietArithmetic quiet;
  return Evaluator(table, [&values](int index) { return values[index]; }).evaluate(formula);
}

double input_alpha_s(const ParameterTable& table, const std::vector<double>& inputs) {
  return table.alpha_s ? inputs[*table.alpha_s] : 0;
}

double input_strong_coupling(const ParameterTable& table, const std::vector<double>& inputs) {
  return std::sqrt(four_pi * input_alpha_s(table, inputs));
}

}  // namespace feynjit
