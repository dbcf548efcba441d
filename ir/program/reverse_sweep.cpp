#include "ir/program/reverse_sweep.h"

#include <utility>

namespace feynjit {

ReverseSweep::ReverseSweep(Builder& builder, const Code& code, Roots roots)
    : builder_(builder), code_(code), roots_(roots), values_(code.instructions.size()) {}

Value ReverseSweep::value(Ref ref) {
  if (ref.is_zero()) return {};
  std::optional<Value>& known = values_[ref.id];
  if (!known) {
    const Instruction& made = code_.instructions[ref.id];
    if (made.op == Instruction::Op::constant) {
      known = builder_.constant(made.constant);
    } else if (made.op == Instruction::Op::load) {
      known = builder_.load(made.source);
    } else {
      // In this order with every compiler, since the text is the cache's key.
      const Value a = value(made.a), b = value(made.b), c = value(made.c);
      known = operate(made.op, a, b, c);
    }
  }
  return ref.negated ? -*known : *known;
}

void ReverseSweep::copy_all() {
  for (int id = 0; std::cmp_less(id, values_.size()); ++id) value({id});
}

void ReverseSweep::add(Ref ref, Value slope) {
  if (ref.is_zero() || slope.is_zero()) return;
  const Instruction& target = code_.instructions[ref.id];
  std::optional<Value>& sum = slopes_[ref.id];
  if (!sum) sum = target.op == Instruction::Op::load && start_ ? start_(target.source) : Value();
  sum = *sum + (ref.negated ? -slope : slope);
}

// It has no default, so that an operation without a rule is a compiler's warning.
void ReverseSweep::pass_back(int id, Value slope) {
  using Op = Instruction::Op;
  const Instruction& made = code_.instructions[id];
  const Ref a = made.a, b = made.b, own{id};
  switch (made.op) {
    case Op::constant:
    case Op::load:
    case Op::hold:
      return;
    case Op::narrow:
      return add(a, slope);
    case Op::add:
      add(a, slope);
      return add(b, slope);
    case Op::multiply:
      add(a, slope * value(b));
      return add(b, slope * value(a));
    case Op::divide: {
      const Value share = slope / value(b);
      add(a, share);
      return add(b, -(share * value(own)));
    }
    case Op::root: {
      const Value share = slope / (2 * value(own));
      return add(a, roots_ == Roots::flat_at_zero ? select_positive(value(own), share, {}) : share);
    }
    case Op::select:
      add(b, select_positive(value(a), slope, {}));
      return add(made.c, select_positive(value(a), {}, slope));
    case Op::exponential:
      return add(a, slope * value(own));
    case Op::logarithm:
      return add(a, slope / value(a));
    case Op::sine:
      return add(a, slope * cosine(value(a)));
    case Op::cosine:
      return add(a, -(slope * sine(value(a))));
    case Op::angle: {
      if (a.is_zero() || b.is_zero()) return;
      const Value y = value(a), x = value(b), of_y = y * y, share = slope / (of_y + x * x);
      add(a, share * x);
      return add(b, -(share * y));
    }
  }
}

std::vector<ReverseSweep::Slope> ReverseSweep::run(const std::function<Value(const Result&)>& weight,
                                                   const std::function<Value(const Source&)>& start) {
  start_ = start;
  slopes_.assign(values_.size(), std::nullopt);
  for (const Result& result : code_.results) add(result.value, weight(result));
  std::vector<Slope> found;
  for (int id = static_cast<int>(slopes_.size()) - 1; id >= 0; --id) {
    const std::optional<Value> slope = slopes_[id];
    if (!slope || slope->is_zero()) continue;
    const Instruction& made = code_.instructions[id];
    if (made.op == Instruction::Op::load) found.push_back({made.source, *slope});
    pass_back(id, *slope);
  }
  return found;
}

}  // namespace feynjit
