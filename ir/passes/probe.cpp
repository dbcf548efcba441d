#include "ir/passes/probe.h"

#include <algorithm>

#include "ir/algebra/memo.h"

namespace feynjit {

std::optional<Number> exact_ratio(const ProbeField& field, const ProbeField& unit) {
  const auto first = std::ranges::find_if(unit, [](const ProbeNumber& entry) { return !entry.is_zero(); });
  if (first == unit.end() || field.size() != unit.size()) return std::nullopt;
  const ProbeNumber ratio = field[first - unit.begin()] * first->conjugate() *
                            ProbeNumber{(*first * first->conjugate()).re.inverse()};
  const std::optional<Number> re = ratio.re.as_fraction(), im = ratio.im.as_fraction();
  // A fraction of small numbers comes up by chance too often to stand alone.
  const auto is_simple = [](const std::optional<Number>& part) {
    constexpr int largest = 36;
    return part && std::abs(part->numerator()) <= largest && part->denominator() <= largest;
  };
  const auto is_multiple = [&](const ProbeNumber& a, const ProbeNumber& b) { return a == ratio * b; };
  if (ratio.is_zero() || !is_simple(re) || !is_simple(im) || !std::ranges::equal(field, unit, is_multiple))
    return std::nullopt;
  return *re + Number::i() * *im;
}

Probe::Probe(const Currents& currents) : currents_(currents), momenta_(currents.legs.size()) {
  constants_[Constants::one] = ProbeNumber::of(1);
  for (std::size_t leg = 1; leg < momenta_.size(); ++leg) {
    for (int mu = 0; mu < 4; ++mu) {
      momenta_[leg][mu] = Real::random(generator_);
      momenta_[0][mu] = momenta_[0][mu] - momenta_[leg][mu];
    }
  }
}

ProbeField Probe::random_field(Spin spin, Shape shape) {
  ProbeField field(component_count(spin));
  for (int k = 0; k < component_count(spin); ++k) {
    if (shape.has(k, false)) field[k].re = Real::random(generator_);
    if (shape.has(k, true)) field[k].im = Real::random(generator_);
  }
  return field;
}

ProbeNumber Probe::weight(const Coefficient& coefficient, int strong_power) {
  const ProbeNumber& constant = memoised(constants_, coefficient.constant, [&] {
    return random_field(
        Spin::scalar, Shape().with_real_parts(1).times(currents_.constants.parts({coefficient.constant})))[0];
  });
  const Real power = (strong_power < 0 ? strong_.inverse() : strong_).power(std::abs(strong_power));
  return constant * ProbeNumber::of(coefficient.factor) * ProbeNumber{power};
}

Probe::Formula Probe::formula_of(RoutineWriter& writer, const Field& result) {
  std::vector<Result> results;
  for (int k = 0; std::cmp_less(k, 2 * result.size()); ++k) {
    const Value part = k % 2 == 0 ? result[k / 2].re : result[k / 2].im;
    if (!part.is_zero()) results.push_back({k, part.ref});
  }
  Formula formula{writer.builder().finish(std::move(results)), {}, result.size()};
  for (const Instruction& instruction : formula.code.instructions) {
    Real& known = formula.known.emplace_back(Real::of_real_part(instruction.constant));
    if (instruction.op != Instruction::Op::load || instruction.source.kind != Source::Kind::slot) continue;
    const Slot& slot = writer.slots()[instruction.source.index];
    const ProbeNumber value = weight(slot.coefficient, 0);
    known = slot.imaginary ? value.im : value.re;
  }
  return formula;
}

ProbeField Probe::run(const Formula& formula) {
  using Op = Instruction::Op;
  values_ = formula.known;
  const auto value = [this](Ref ref) {
    return ref.is_zero() ? Real() : (ref.negated ? -values_[ref.id] : values_[ref.id]);
  };
  for (std::size_t id = 0; const Instruction& step : formula.code.instructions) {
    Real& result = values_[id++];
    // What is no rational function gets a hash of its arguments, so a relation holds only if it would for
    // any.
    const auto hashed = [&](Ref other) {
      return Real::of(
          static_cast<std::int64_t>(hash_of(step.op, value(step.a).residue, value(other).residue) >> 1U));
    };
    if (step.op == Op::root || (step.op >= Op::exponential && step.op <= Op::angle)) result = hashed(step.b);
    if (step.op == Op::add) result = value(step.a) + value(step.b);
    if (step.op == Op::multiply) result = value(step.a) * value(step.b);
    if (step.op == Op::divide) result = value(step.a) * value(step.b).inverse();
    if (step.op == Op::select) result = value(step.c) + hashed({}) * (value(step.b) - value(step.c));
    if (step.op == Op::load && step.source.kind == Source::Kind::operand)
      result = operands_[step.source.operand][step.source.index];
  }
  ProbeField field(formula.components);
  for (const auto& [index, ref] : formula.code.results)
    (index % 2 == 0 ? field[index / 2].re : field[index / 2].im) = value(ref);
  return field;
}

void Probe::set_operand(std::size_t operand, const ProbeField& field, Shape shape) {
  operands_[operand].clear();
  for (int k = 0; std::cmp_less(k, field.size()); ++k) {
    if (shape.has(k, false)) operands_[operand].push_back(field[k].re);
    if (shape.has(k, true)) operands_[operand].push_back(field[k].im);
  }
}

void Probe::set_momentum(std::size_t operand, LegSet legs) {
  operands_[operand].assign(4, {});
  for (; legs != 0; legs &= legs - 1) {
    for (int mu = 0; mu < 4; ++mu)
      operands_[operand][mu] = operands_[operand][mu] + momenta_[std::countr_zero(legs)][mu];
  }
}

ProbeField Probe::apply_rule(const Term& term, const std::vector<const ProbeField*>& operands) {
  const int rule = term.action.rule;
  const std::vector<Shape> shapes = currents_.shapes_of(term.operands);
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    set_operand(k, *operands[k], shapes[k]);
    set_momentum(shapes.size() + k, currents_.currents[term.operands[k]].legs);
  }
  return run(memoised(rules_, {rule, shapes}, [&] {
    RoutineWriter writer(currents_.constants, currents_.rules, false);
    Field sum(component_count(currents_.rules[rule].spins.back()));
    writer.add_term(rule, writer.coefficient({}), shapes, 1, sum);
    return formula_of(writer, sum);
  }));
}

ProbeField Probe::propagate(const Current& current, const ProbeField& sum, bool conjugates_denominator) {
  set_operand(0, sum, current.sum_shape);
  set_momentum(1, current.legs);
  return run(memoised(lines_, {current.line, current.spin, current.sum_shape, conjugates_denominator}, [&] {
    RoutineWriter writer(currents_.constants, currents_.rules, false);
    const Line& line = currents_.lines[current.line];
    const Momentum p = writer.momentum(1);
    const Complex inverse = writer.inverse_denominator(line, p);
    return formula_of(
        writer, writer.propagate(line, current.spin, writer.field(0, current.spin, current.sum_shape), p,
                                 conjugates_denominator ? inverse.conjugate() : inverse));
  }));
}

}  // namespace feynjit
