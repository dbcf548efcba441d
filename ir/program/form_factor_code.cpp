// The members of RoutineWriter that work out a rule's form factor.
#include <algorithm>
#include <map>

#include "ir/algebra/memo.h"
#include "ir/program/apply_rule.h"
#include "ir/program/complex_functions.h"
#include "ir/program/routine_writer.h"

namespace feynjit {
namespace {

Complex to_whole_power(Builder& builder, Complex base, std::int64_t exponent) {
  if (exponent < 0 && base.is_zero())
    throw UserError(
        {}, "one of the model's form factors divides by zero with these parameters; check the param card");
  // The inverse comes first, since in single precision a power of a square of momenta soon overflows.
  if (exponent < 0) base = inverse(builder, base);
  Complex product = builder.complex_constant(1);
  for (std::int64_t rest = std::abs(exponent); rest > 0; rest /= 2, base = base * base) {
    if (rest % 2 == 1) product = product * base;
  }
  return product;
}

Complex contracted(Builder& builder, const std::vector<Factor>& factors, std::span<const Momentum> momenta) {
  const Complex one = builder.complex_constant(1);
  const Rule rule{std::vector(momenta.size() + 1, Spin::scalar), {{factors, 1}}};
  Field sum(1);
  apply_rule(builder, rule, one, std::vector(momenta.size(), Field{one}), momenta, sum);
  return sum[0];
}

}  // namespace

Complex RoutineWriter::form_factor(int rule, std::span<const Momentum> momenta, bool wide) {
  using Step = ScalarStep::Kind;
  if (rules_[rule].form_factor.empty()) return builder_.complex_constant(1);
  std::vector<Complex> stack;
  const auto pop = [&stack] {
    const Complex top = stack.back();
    stack.pop_back();
    return top;
  };
  std::map<Coefficient, Complex> constants;
  for (const ScalarStep& step : rules_[rule].form_factor) {
    if (step.kind == Step::constant) {
      const Coefficient own{step.constant, step.number};
      stack.push_back(memoised(constants, own, [&] { return coefficient(own, wide); }));
    } else if (step.kind == Step::contraction) {
      stack.push_back(contracted(builder_, step.factors, momenta));
    } else if (step.kind == Step::whole_power) {
      stack.back() = to_whole_power(builder_, stack.back(), step.number.numerator());
    } else if (step.kind == Step::call) {
      const std::size_t count = step.number.numerator();
      const std::optional<Complex> value =
          call_function(builder_, step.function, std::span(stack).last(count));
      FJ_CHECK(value.has_value());
      stack.resize(stack.size() - count);
      stack.push_back(*value);
    } else if (step.kind == Step::select) {
      const Complex otherwise = pop(), then = pop(), condition = pop();
      stack.push_back({select_positive(condition.re, then.re, otherwise.re),
                       select_positive(condition.re, then.im, otherwise.im)});
    } else {
      const Complex last = pop();
      stack.back() = step.kind == Step::add ? stack.back() + last : stack.back() * last;
    }
  }
  form_factors_.push_back(stack.back());
  return stack.back();
}

}  // namespace feynjit
