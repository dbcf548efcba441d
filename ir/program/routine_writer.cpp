#include "ir/program/routine_writer.h"

#include "ir/program/apply_rule.h"

namespace feynjit {

Complex RoutineWriter::coefficient(const Coefficient& coefficient, bool wide) {
  const bool is_free = coefficient.constant == Constants::one && coefficient.factor.is_unit();
  return is_free ? builder_.complex_constant(coefficient.factor) : slotted_coefficient(coefficient, wide);
}

Complex RoutineWriter::slotted_coefficient(const Coefficient& coefficient, bool wide) {
  const auto slot = [&](bool imaginary) {
    slots_.push_back({coefficient, imaginary});
    return builder_.load({Source::Kind::slot, 0, static_cast<int>(slots_.size()) - 1}, wide);
  };
  const Parts parts = constants_.parts(coefficient);
  return {parts.re ? slot(false) : Value(), parts.im ? slot(true) : Value()};
}

Field RoutineWriter::field(int operand, Spin spin, Shape shape, int stride, int first) {
  return shape.unpack(component_count(spin), [&](int k) {
    return builder_.load({Source::Kind::operand, operand, first + k * stride});
  });
}

Field RoutineWriter::sums(int components, Shape shape) {
  return shape.unpack(components, [&](int k) { return builder_.load({Source::Kind::sum, 0, k}); });
}

Momentum RoutineWriter::momentum(int operand, int stride) {
  Momentum p;
  for (int mu = 0; mu < 4; ++mu) p[mu] = builder_.load({Source::Kind::operand, operand, mu * stride});
  return p;
}

Momentum RoutineWriter::input_momentum(int first) {
  Momentum p;
  for (int mu = 0; mu < 4; ++mu) p[mu] = builder_.load({Source::Kind::input, 0, first + mu}, true);
  return p;
}

void RoutineWriter::add_term(int rule, const Complex& coefficient, std::span<const Shape> shapes, int stride,
                             Field& sum) {
  const int count = rules_[rule].operands();
  std::vector<Field> fields;
  std::vector<Momentum> momenta;
  for (int k = 0; k < count; ++k) {
    fields.push_back(field(k, rules_[rule].spins[k], shapes[k], stride));
    momenta.push_back(momentum(count + k, stride));
  }
  apply_rule(builder_, rules_[rule], coefficient * form_factor(rule, momenta), fields, momenta, sum);
}

Complex RoutineWriter::denominator(const Line& line, const Momentum& p) {
  const Field one = {builder_.complex_constant(1)};
  Field base(1);
  for (const WeightedRule& term : line.denominator) {
    const Complex weight = coefficient(term.coefficient, true);
    apply_rule(builder_, rules_[term.rule], weight * form_factor(term.rule, {&p, 1}, true), {&one, 1},
               {&p, 1}, base);
  }
  if (base[0].is_zero()) throw UserError({}, "the denominator of one of the model's propagators is zero");
  Complex d = one[0];
  for (int k = 0; k < line.denominator_power; ++k) d = d * base[0];
  return d;
}

Complex RoutineWriter::scalar(const Line& line, const Momentum& p) {
  if (line.turn != Line::Turn::none) return turned(line, p);
  Complex sum = line.poles.empty() ? inverse_denominator(line, p) : Complex();
  for (const Line& pole : line.poles) sum = sum + scalar(pole, p);
  return coefficient(line.residue, true) * sum;
}

Complex RoutineWriter::turned(const Line& line, const Momentum& p) {
  const Complex a = scalar(line.poles[0], p), b = scalar(line.poles[1], p).conjugate();
  const Value one = builder_.constant(1), square = a.re * a.re + a.im * a.im + b.re * b.re + b.im * b.im;
  if (line.poles[0] == line.poles[2] && line.poles[1] == line.poles[3] && line.turn == Line::Turn::first)
    return {root(square), {}};
  // Where a and b vanish, any rotation will do.
  const Value inverse = one / root(select_positive(square, square, one));
  const Complex u{select_positive(square, inverse * a.re, one), inverse * a.im}, v = inverse * b;
  const Complex c = scalar(line.poles[2], p), d = scalar(line.poles[3], p).conjugate();
  return line.turn == Line::Turn::first ? u.conjugate() * c + v.conjugate() * d : u * d + -v * c;
}

Complex RoutineWriter::inverse_denominator(const Line& line, const Momentum& p) {
  if (!line.poles.empty()) return scalar(line, p);
  const Value one = builder_.constant(1);
  const Complex d = denominator(line, p);
  const Value kept = line.window.factor.is_zero() ? one : select_positive(depth_in_window(line, p), {}, one);
  if (d.im.is_zero()) return {kept / d.re, {}};
  const Complex inverse = kept / (d.re * d.re + d.im * d.im) * d.conjugate();
  if (line.turn == Line::Turn::none) return inverse;
  return {line.turn == Line::Turn::real ? inverse.re : inverse.im, {}};
}

Value RoutineWriter::depth_in_window(const Line& line, const Momentum& p) {
  const Value pole = coefficient(line.pole, true).re, window = coefficient(line.window, true).re;
  const Value s = p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3];
  return (s - (pole - window) * (pole - window)) * ((pole + window) * (pole + window) - s);
}

Field RoutineWriter::propagate(const Line& line, Spin spin, const Field& sum, const Momentum& p,
                               const Complex& inverse_denominator) {
  Field field = line.poles.empty() ? Field(sum.size()) : sum;
  if (!line.helicities.empty())
    field = project_on_states(builder_,
                              {.spin = spin, .helicities = line.helicities, .is_movable = line.is_movable}, p,
                              coefficient(line.mass).re, sum);
  for (const WeightedRule& term : line.numerator) {
    const Complex weight = coefficient(term.coefficient);
    apply_rule(builder_, rules_[term.rule], weight * form_factor(term.rule, {&p, 1}), {&sum, 1}, {&p, 1},
               field);
  }
  for (Complex& component : field) component = inverse_denominator * component;
  return field;
}

}  // namespace feynjit
