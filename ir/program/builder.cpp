#include "ir/program/builder.h"

#include <algorithm>
#include <optional>

namespace feynjit {
namespace {

using Op = Instruction::Op;

std::optional<Number> constant_of(Value a) {
  const Instruction& instruction = a.builder->instruction(a);
  if (instruction.op != Op::constant) return std::nullopt;
  return a.ref.negated ? -instruction.constant : instruction.constant;
}

Value magnitude(Value a) { return {a.builder, {a.ref.id, false}}; }
Value negated_if(bool negate, Value a) { return negate ? -a : a; }

Value function_of(Op op, Value a) {
  FJ_CHECK(!a.is_zero());
  return a.builder->apply(op, a);
}

}  // namespace

Value operator-(Value a) { return a.is_zero() ? a : Value{a.builder, {a.ref.id, !a.ref.negated}}; }

Value operator+(Value a, Value b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  if (a == -b) return {};
  if (const auto x = constant_of(a), y = constant_of(b); x && y) return a.builder->constant(*x + *y);
  if (a.ref.id > b.ref.id) std::swap(a, b);
  return negated_if(a.ref.negated, a.builder->apply(Op::add, magnitude(a), negated_if(a.ref.negated, b)));
}

Value operator*(Value a, Value b) {
  if (a.is_zero() || b.is_zero()) return {};
  const auto x = constant_of(a), y = constant_of(b);
  if (x && y) return a.builder->constant(*x * *y);
  if (x && x->is_unit()) return negated_if(a.ref.negated, b);
  if (y && y->is_unit()) return negated_if(b.ref.negated, a);
  if (a.ref.id > b.ref.id) std::swap(a, b);
  return negated_if(a.ref.negated != b.ref.negated,
                    a.builder->apply(Op::multiply, magnitude(a), magnitude(b)));
}

Value operator/(Value a, Value b) {
  FJ_CHECK(!b.is_zero());
  if (a.is_zero()) return {};
  if (const auto divisor = constant_of(b)) return (1 / *divisor) * a;
  return negated_if(a.ref.negated != b.ref.negated, a.builder->apply(Op::divide, magnitude(a), magnitude(b)));
}

Value operator*(const Number& factor, Value a) { return a.is_zero() ? a : a.builder->constant(factor) * a; }

Value root(Value a) { return a.is_zero() ? a : a.builder->apply(Op::root, a); }

Value select_positive(Value condition, Value then, Value otherwise) {
  if (condition.is_zero() || then == otherwise) return otherwise;
  return condition.builder->apply(Op::select, condition, then, otherwise);
}

Value narrow(Value a) {
  if (a.is_zero() || !a.builder->instruction(a).wide) return a;
  return negated_if(a.ref.negated, a.builder->apply(Op::narrow, magnitude(a)));
}

Value exponential(Value a) { return function_of(Op::exponential, a); }
Value logarithm(Value a) { return function_of(Op::logarithm, a); }
Value sine(Value a) { return function_of(Op::sine, a); }
Value cosine(Value a) { return function_of(Op::cosine, a); }

Value hold(Value a) { return a.is_zero() ? a : function_of(Op::hold, a); }

Value angle(Value y, Value x) {
  if (y.is_zero() && x.is_zero()) return {};
  return (y.is_zero() ? x : y).builder->apply(Op::angle, y, x);
}

Value operate(Op op, Value a, Value b, Value c) {
  switch (op) {
    case Op::add:
      return a + b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return a / b;
    case Op::root:
      return root(a);
    case Op::select:
      return select_positive(a, b, c);
    case Op::narrow:
      return narrow(a);
    case Op::hold:
      return hold(a);
    case Op::angle:
      return angle(a, b);
    default:
      return function_of(op, a);
  }
}

Shape Shape::of(const Field& field) {
  std::uint32_t bits = 0;
  for (int k = 0; k < static_cast<int>(field.size()); ++k) {
    if (!field[k].re.is_zero()) bits |= 1U << bit(k, false);
    if (!field[k].im.is_zero()) bits |= 1U << bit(k, true);
  }
  return Shape(bits);
}

Shape Shape::times(Parts factor) const {
  const std::uint32_t rotated = (bits_ & real_bits) << 1 | (bits_ >> 1 & real_bits);
  return Shape((factor.re ? bits_ : 0) | (factor.im ? rotated : 0));
}

Shape Shape::with_real_parts(int components) const {
  return Shape(bits_ | real_bits >> (32 - 2 * components));
}

std::vector<Value> Shape::pack(const Field& field) const {
  std::vector<Value> values;
  for (int k = 0; k < static_cast<int>(field.size()); ++k) {
    if (has(k, false)) values.push_back(field[k].re);
    if (has(k, true)) values.push_back(field[k].im);
  }
  return values;
}

std::string Shape::text(int components) const {
  std::string letters;
  for (int k = 0; k < components; ++k) letters += "0ric"[bits_ >> (2 * k) & 3];
  return letters;
}

Value Builder::constant(const Number& number) {
  FJ_CHECK(number.imag().is_zero());
  if (number.is_zero()) return {};
  const bool negative = number.numerator() < 0;
  return {this, {instructions_.intern({.constant = negative ? -number : number}), negative}};
}

Value Builder::load(const Source& source, bool wide) {
  return {this, {instructions_.intern({.op = Op::load, .wide = wide && single_, .source = source})}};
}

Value Builder::apply(Op op, Value a, Value b, Value c) {
  // A constant takes the precision of what it meets.
  const auto is_narrow = [this](Value v) {
    return !v.is_zero() && instruction(v).op != Op::constant && !instruction(v).wide;
  };
  const bool wide = single_ && op != Op::narrow && !is_narrow(a) && !is_narrow(b) && !is_narrow(c);
  if (!wide && op != Op::narrow) {
    a = narrow(a);
    b = narrow(b);
    c = narrow(c);
  }
  return {this, {instructions_.intern({.op = op, .wide = wide, .a = a.ref, .b = b.ref, .c = c.ref})}};
}

Code Builder::finish(std::vector<Result> results) const {
  const Code code = all(std::move(results));
  const std::vector<bool> live = code.live();
  // A load stands just before its first use, which keeps few registers busy.
  std::vector<int> order;
  std::vector<bool> placed(live.size());
  const auto place = [&](Ref ref) {
    if (ref.is_zero() || placed[ref.id]) return;
    placed[ref.id] = true;
    order.push_back(ref.id);
  };
  for (int id = 0; id < size(); ++id) {
    const Instruction& instruction = code.instructions[id];
    if (!live[id] || instruction.op < Op::add) continue;
    for (const Ref ref : {instruction.a, instruction.b, instruction.c, Ref{id}}) place(ref);
  }
  for (const Result& result : code.results) place(result.value);
  Code finished = code.reordered(order);
  finished.absorb_signs();
  return finished;
}

}  // namespace feynjit
