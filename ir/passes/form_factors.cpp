#include "ir/passes/form_factors.h"

#include <algorithm>
#include <set>

#include "ir/model/builtin_functions.h"

namespace feynjit {
namespace {

/// Puts formulas in place of names. A name in a formula that was put in stays, unless `is_nested`.
class FormulaInserter {
 public:
  FormulaInserter(std::function<const Expression*(const std::string&)> formula_of, bool is_nested,
                  const Location& where)
      : formula_of_(std::move(formula_of)), is_nested_(is_nested), where_(where) {}

  Expression apply(const Expression& formula, bool replaces = true, int depth = 0) {
    constexpr int most_depth = 600, most_nodes = 3'000'000;
    if (depth > most_depth || ++nodes_ > most_nodes)
      throw UserError(where_,
                      "the form factors or functions of this structure refer to each other too deeply");
    if (replaces && formula.kind == Expression::Kind::name) {
      if (const Expression* other = formula_of_(formula.text)) return apply(*other, is_nested_, depth + 1);
    }
    Expression copy{formula.kind, formula.text, {}};
    for (const Expression& operand : formula.operands)
      copy.operands.push_back(apply(operand, replaces, depth + 1));
    return copy;
  }

 private:
  std::function<const Expression*(const std::string&)> formula_of_;
  bool is_nested_;
  const Location& where_;
  int nodes_ = 0;
};

class FormFactorCompiler {
 public:
  FormFactorCompiler(const FormFactorPlace& place, const Model& model, Constants& constants)
      : place_(place), model_(model), constants_(constants) {}

  FormFactor product(const std::vector<Expression>& factors) && {
    for (const Expression& factor : factors) {
      push(factor);
      if (&factor != factors.data()) apply(Step::multiply);
    }
    return std::move(steps_);
  }

 private:
  using Kind = Expression::Kind;
  using Step = ScalarStep::Kind;

  static bool is_tensor(const Expression& formula) {
    return formula.kind == Kind::call && is_lorentz_tensor(formula.text);
  }
  static bool has_tensor(const Expression& formula) {
    return is_tensor(formula) || std::ranges::any_of(formula.operands, has_tensor);
  }

  /// The indices that it does not sum over.
  static std::set<std::string> open_indices(const Expression& formula) {
    std::set<std::string> open;
    const auto toggle = [&open](const std::string& index) {
      open.erase(index) > 0 ? void() : void(open.insert(index));
    };
    if (is_tensor(formula) && !is_mass_factor({formula.text, {}})) {
      for (const Expression& index : formula.operands) {
        toggle(index.operands.empty() ? index.text : "-" + index.operands[0].text);
        if (formula.text == "P") break;
      }
    } else if (formula.kind == Kind::product) {
      for (const Expression& operand : formula.operands) std::ranges::for_each(open_indices(operand), toggle);
    } else if (formula.kind == Kind::sum || formula.kind == Kind::negate || formula.kind == Kind::quotient) {
      return open_indices(formula.operands[0]);
    }
    return open;
  }

  static std::optional<std::int64_t> whole_number(const Expression& formula) {
    constexpr int largest = 64;
    const std::optional<Number> number = Number::recognise(formula);
    if (!number || *number != Number(number->numerator()) || std::abs(number->numerator()) > largest)
      return std::nullopt;
    return number->numerator();
  }

  /// Whether it is a tensor, or sums over an index that its operands have open.
  static bool contracts(const Expression& formula) {
    if (formula.kind != Kind::product && formula.kind != Kind::power) return is_tensor(formula);
    return !open_indices(formula.operands[0]).empty() &&
           (formula.kind == Kind::product || whole_number(formula.operands[1]) == 2);
  }

  void apply(Step kind, const Number& number = 1) { steps_.push_back({.kind = kind, .number = number}); }
  void call(const std::string& function, std::size_t arguments) {
    steps_.push_back(
        {.kind = Step::call, .number = static_cast<std::int64_t>(arguments), .function = function});
  }
  void push(const Coefficient& coefficient) {
    steps_.push_back({.number = coefficient.factor, .constant = coefficient.constant});
  }
  void push_number(const Number& number) { push(Coefficient{Constants::one, number}); }

  Coefficient constant(const Expression& formula) {
    if (formula.kind == Kind::number) {
      if (const std::optional<Number> exact = Number::recognise(formula)) return {Constants::one, *exact};
    }
    return constants_.add({{{constants_.formula(formula, place_.where)}, 1}});
  }

  void push(const Expression& formula) {
    constexpr std::size_t most_steps = 100'000;
    constexpr int most_depth = 600;
    if (steps_.size() > most_steps || ++depth_ > most_depth)
      throw UserError(place_.where,
                      "a form factor of this structure has over {} steps, or is nested over {} deep",
                      most_steps, most_depth);
    if (!has_tensor(formula)) {
      push(constant(formula));
    } else if (contracts(formula)) {
      push_contractions(formula);
    } else {
      push_operation(formula);
    }
    --depth_;
  }

  void push_contractions(const Expression& formula) {
    push_number(0);
    for (const TensorProduct& product : expand_lorentz(formula, place_.where)) {
      std::optional<std::vector<Atom>> atoms = place_.atoms(product);
      if (!atoms) continue;
      std::ranges::sort(*atoms);
      Monomial monomial = scalar_monomial(product, place_.place_of_leg, place_.where);
      push(constants_.add({{*atoms, monomial.weight}}));
      steps_.push_back({.kind = Step::contraction, .factors = std::move(monomial.factors)});
      apply(Step::multiply);
      for (const Expression& function : product.functions) {
        push(function);
        apply(Step::multiply);
      }
      apply(Step::add);
    }
  }

  void push_operation(const Expression& formula) {
    const std::vector<Expression>& operands = formula.operands;
    if (formula.kind == Kind::call) return push_call(formula);
    if (formula.kind == Kind::comparison) return push_comparison(formula.text, operands[0], operands[1]);
    if (formula.kind == Kind::conditional) return push_choice(operands[0], operands[1], operands[2]);
    push(operands[0]);
    if (formula.kind == Kind::power) return raise(operands[1]);
    if (formula.kind == Kind::negate) return negate();
    for (const Expression& operand : std::span(operands).subspan(1)) {
      if (formula.kind != Kind::quotient) {
        push(operand);
      } else if (has_tensor(operand)) {
        push(operand);
        apply(Step::whole_power, -1);
      } else {
        push(constant({Kind::quotient, "", {{Kind::number, "1", {}}, operand}}));
      }
      apply(formula.kind == Kind::sum ? Step::add : Step::multiply);
    }
  }

  void negate() {
    push_number(-1);
    apply(Step::multiply);
  }

  void raise(const Expression& exponent) {
    if (const std::optional<std::int64_t> whole = whole_number(exponent))
      return apply(Step::whole_power, *whole);
    if (const auto halves = whole_number({Kind::product, "", {{Kind::number, "2", {}}, exponent}})) {
      call("sqrt", 1);
      return apply(Step::whole_power, *halves);
    }
    push(exponent);
    call("pow", 2);
  }

  void push_call(const Expression& formula) {
    const std::vector<Expression>& given = formula.operands;
    const auto own = model_.parameters.functions.find(formula.text);
    const bool is_builtin =
        call_builtin(formula.text, std::vector(given.size(), Series::constant(2))).refusal.empty();
    // Inside a model's own `sqrt`, that name means cmath's.
    if (own == model_.parameters.functions.end() ||
        (is_builtin && is_called_in(own->second.body, formula.text))) {
      if (!is_builtin) {
        throw UserError(place_.where,
                        "this structure calls the unknown function '{}' with {} argument(s); define it in "
                        "function_library.py",
                        formula.text, given.size());
      }
      for (const Expression& argument : given) push(argument);
      return call(formula.text, given.size());
    }
    const auto& [arguments, body, refusal] = own->second;
    if (!refusal.empty())
      throw UserError(place_.where, "this structure calls '{}', which cannot be read ({})", formula.text,
                      refusal);
    if (arguments.size() != given.size()) {
      throw UserError(place_.where, "this structure calls '{}' with {} argument(s) instead of {}",
                      formula.text, given.size(), arguments.size());
    }
    const auto argument_named = [&names = arguments, &given](const std::string& name) {
      const auto found = std::ranges::find(names, name);
      return found == names.end() ? nullptr : &given[found - names.begin()];
    };
    push(FormulaInserter(argument_named, false, place_.where).apply(body));
  }

  static bool is_called_in(const Expression& formula, const std::string& function) {
    return (formula.kind == Kind::call && formula.text == function) ||
           std::ranges::any_of(formula.operands,
                               [&](const Expression& each) { return is_called_in(each, function); });
  }

  /// Complex numbers are ordered by their real parts, as in the model's other formulas.
  void push_comparison(const std::string& relation, const Expression& a, const Expression& b) {
    if (relation == "and") return push_choice(a, b, a);
    if (relation == "or") return push_choice(a, a, b);
    push(a);
    push(b);
    negate();
    apply(Step::add);
    if (relation == "==" || relation == "!=") call("abs", 1);
    if (relation == "<" || relation == ">=") negate();
    const bool is_strict = relation == "<" || relation == ">" || relation == "!=";
    push_number(is_strict ? 1 : 0);
    push_number(is_strict ? 0 : 1);
    apply(Step::select);
  }

  void push_choice(const Expression& condition, const Expression& then, const Expression& otherwise) {
    // What is never taken may well divide by zero.
    if (!has_tensor(condition)) {
      if (constant(condition).factor.is_zero()) return push(otherwise);
      if (constant({Kind::comparison, "==", {condition, {Kind::number, "0", {}}}}).factor.is_zero())
        return push(then);
    }
    push(condition);
    call("abs", 1);
    push(then);
    push(otherwise);
    apply(Step::select);
  }

  const FormFactorPlace& place_;
  const Model& model_;
  Constants& constants_;
  FormFactor steps_;
  int depth_ = 0;
};

}  // namespace

Expression with_form_factors(Expression formula, const Model& model, const Location& where) {
  if (model.form_factors.empty()) return formula;
  std::map<std::string, Expression> parsed;
  const auto formula_of = [&](const std::string& name) -> const Expression* {
    const auto found = std::ranges::find(model.form_factors, name, &Structure::name);
    if (found == model.form_factors.end()) return nullptr;
    if (!parsed.contains(name)) parsed[name] = parse_expression(found->text, found->where);
    return &parsed[name];
  };
  return FormulaInserter(formula_of, true, where).apply(formula);
}

FormFactor form_factor_of(const TensorProduct& product, const FormFactorPlace& place, const Model& model,
                          Constants& constants) {
  return FormFactorCompiler(place, model, constants).product(product.functions);
}

}  // namespace feynjit
