#include "ir/passes/rounding_routines.h"

#include <functional>

#include "ir/algebra/memo.h"
#include "ir/program/apply_rule.h"
#include "ir/program/complex_functions.h"

namespace feynjit {
namespace {

using SourceKind = Source::Kind;
using Op = Instruction::Op;
using Use = RoutineLibrary::Use;

/// The mean square of values in code, if what it loads had random signs.
class MeanSquares {
 public:
  /// `of_operand(k)` gives that of operand k's numbers. A sum's is 1.
  MeanSquares(Builder& builder, std::function<Value(int)> of_operand)
      : builder_(builder), of_operand_(std::move(of_operand)) {}

  /// The size of a form factor is no matter of chance.
  MeanSquares& with(const std::vector<Complex>& form_factors, const std::function<Value(Value)>& size) {
    for (const Complex& form_factor : form_factors) {
      for (const Value part : {form_factor.re, form_factor.im}) {
        if (!part.is_zero()) known_[part.ref.id] = size(part) * size(part);
      }
    }
    return *this;
  }

  Value total(const Field& field) {
    Value sum;
    for (const Complex& component : field) sum = sum + (of(component.re.ref) + of(component.im.ref));
    return sum;
  }

 private:
  Value of(Ref ref) {
    if (ref.is_zero()) return {};
    return memoised(known_, ref.id, [&] { return of(Instruction(builder_.instruction({&builder_, ref}))); });
  }

  Value of(const Instruction& step) {
    switch (step.op) {
      case Op::constant:
        return builder_.constant(step.constant * step.constant);
      case Op::load:
        return of(step.source);
      case Op::add:
        return of(step.a) + of(step.b);
      case Op::multiply:
        return of(step.a) * of(step.b);
      case Op::divide:
        return of(step.a) / of(step.b);
      case Op::root:
        return root(of(step.a));
      case Op::select:
        return of(step.b);
      default:
        return of(step.a);
    }
  }

  Value of(const Source& source) {
    if (source.kind == SourceKind::operand) return of_operand_(source.operand);
    if (source.kind == SourceKind::sum) return builder_.constant(1);
    return builder_.load(source) * builder_.load(source);
  }

  Builder& builder_;
  std::function<Value(int)> of_operand_;
  std::map<int, Value> known_;
};

/// Bounds the rounding error of values in code, in units of one rounding, if what it loads has one each.
class ErrorBounds {
 public:
  Value operator()(Value value) {
    if (value.is_zero()) return {};
    return memoised(known_, value.ref.id, [&] {
      const Value own{value.builder, {value.ref.id}};
      const Instruction step = value.builder->instruction(own);
      if (step.op == Op::constant) return Value();
      const Value inherited = carried(step, own);
      return step.op == Op::select ? inherited : inherited + absolute(own);
    });
  }

 private:
  Value carried(const Instruction& step, Value own) {
    const Value a{own.builder, step.a}, b{own.builder, step.b};
    const Value of_a = (*this)(a), of_b = (*this)(b), of_c = (*this)({own.builder, step.c});
    if (step.op == Op::select) return select_positive(a, of_b, of_c);
    if (step.op == Op::root) return select_positive(own, of_a / (2 * own), {});
    if (step.op == Op::exponential) return of_a * own;
    if (step.op == Op::logarithm) return of_a / a;
    if (step.op != Op::multiply && step.op != Op::divide && step.op != Op::angle) return of_a + of_b;
    const Value size_a = absolute(a), size_b = absolute(b), first = of_a * size_b,
                both = first + of_b * size_a;
    if (step.op == Op::multiply) return both;
    const Value size = step.op == Op::divide ? size_b : size_a + size_b;
    return select_positive(size, both / size / size, {});
  }

  std::map<int, Value> known_;
};

Value squared(const Complex& number) { return number.re * number.re + number.im * number.im; }

Value mean_square(const Momentum& p) {
  return Number::ratio(1, 4) * (p[0] * p[0] + p[1] * p[1] + p[2] * p[2] + p[3] * p[3]);
}

struct Measure {
  Value size, noise, momentum;
};

Measure load_measure(Builder& builder, int operand, Layout layout) {
  const auto number = [&](int k) {
    return builder.load({SourceKind::operand, operand, k * layout.interleave});
  };
  return {number(0), number(1), number(2)};
}

/// Of the product of the first `count` operands, times the power of g_s in another if there is one.
Measure measure_of_product(Builder& builder, int count, std::optional<int> power_operand, Layout layout) {
  Value size = builder.constant(1), noise;
  for (int k = 0; k < count; ++k) {
    const Measure factor = load_measure(builder, k, layout);
    noise = noise * factor.size + size * factor.noise;
    size = size * factor.size;
  }
  const Value power =
      power_operand ? builder.load({SourceKind::operand, *power_operand, 0}) : builder.constant(1);
  return {size * (power * power), noise * (power * power), {}};
}

}  // namespace

Use RoundingRoutines::add_to_sum(RoutineWriter& out, int sum, Value value) {
  return library_.add_term(out, {{sum, (out.builder().load({SourceKind::sum, 0, sum}) + value).ref}});
}

const Use& RoundingRoutines::squares(Shape shape, int states) {
  return memoised(squares_, {shape.size(), states}, [&] {
    RoutineWriter out = library_.writer();
    // Several chains, since each addition waits for the one before.
    std::array<Value, 4> chains;
    for (int k = 0; k < states * shape.size(); ++k) {
      const int cell = layout_.offset(shape.size(), k / shape.size()) + k % shape.size() * layout_.interleave;
      const Value number = out.builder().load({SourceKind::operand, 0, cell});
      Value& chain = chains[states * shape.size() > 16 ? k % 4 : 0];
      chain = chain + number * number;
    }
    return add_to_sum(out, 0, (chains[0] + chains[1]) + (chains[2] + chains[3]));
  });
}

const Use& RoundingRoutines::term(const Term& term) {
  const std::vector<Shape> shapes = currents_.shapes_of(term.operands);
  const WeightedRule& action = term.action;
  return memoised(terms_, {action.rule, action.coefficient, action.strong_power != 0, shapes}, [&] {
    RoutineWriter out = library_.writer();
    Builder& builder = out.builder();
    const int count = static_cast<int>(shapes.size());
    Field field(component_count(currents_.rules[action.rule].spins.back()));
    out.add_term(action.rule, builder.complex_constant(1), shapes, layout_.interleave, field);
    const auto gain = [&](const std::function<Value(Value)>& size) {
      const auto of_operand = [&](int k) {
        return k < count ? builder.constant(1) : load_measure(builder, k - count, layout_).momentum;
      };
      return MeanSquares(builder, of_operand).with(out.form_factors(), size).total(field);
    };
    const Measure operands = measure_of_product(
        builder, count, action.strong_power != 0 ? std::optional(2 * count) : std::nullopt, layout_);
    const Value square = squared(out.coefficient(action.coefficient));
    Value noise = square * gain(std::identity()) * operands.noise;
    if (!out.form_factors().empty()) noise = noise + square * gain(ErrorBounds()) * operands.size;
    return add_to_sum(out, 1, noise);
  });
}

const Use& RoundingRoutines::finish(const Current& current) {
  const std::uint64_t states = currents_.state_count(current.legs);
  return memoised(finishes_, {current.line, current.spin, current.sum_shape, current.shape, states}, [&] {
    RoutineWriter out = library_.writer();
    Builder& builder = out.builder();
    const Value squares = builder.load({SourceKind::sum, 0, 0}),
                carried = builder.load({SourceKind::sum, 0, 1});
    // A slot, so that currents with any number of states share the routine.
    const Number share = Number::ratio(1, static_cast<std::int64_t>(states) * current.shape.size());
    const Value size = out.slotted_coefficient({Constants::one, share}).re * squares;
    const bool is_rest = current.line < 0 && !current.terms.empty();
    const Value momentum = is_rest ? Value() : mean_square(out.momentum(0, layout_.interleave));
    Value gain = builder.constant(current.sum_shape.size());
    if (current.line >= 0) {
      const Field sum = out.sums(component_count(current.spin), current.sum_shape);
      const Field field = out.propagate(currents_.lines[current.line], current.spin, sum,
                                        out.momentum(0, layout_.interleave), builder.complex_constant(1));
      gain = MeanSquares(builder, [&](int) { return momentum; })
                 .with(out.form_factors(), std::identity())
                 .total(field) *
             squared(library_.load_denominator(out, current.line));
    }
    const Value noise =
        current.terms.empty()
            ? size
            : size + Number::ratio(1, current.sum_shape.size() * current.shape.size()) * gain * carried;
    return library_.add_finish(out, {size, noise, momentum}, sums);
  });
}

const Use& RoundingRoutines::product(const Product& product) {
  const Current &pivot = currents_.currents[product.pivot], &rest = currents_.currents[product.rest];
  const Number weight = product.factor;
  return memoised(products_, {pivot.spin, pivot.shape, rest.shape, weight, product.strong_power != 0}, [&] {
    RoutineWriter out = library_.writer();
    const auto parts = [](Shape shape, int k) {
      return (shape.has(k, false) ? 1 : 0) + (shape.has(k, true) ? 1 : 0);
    };
    std::int64_t count = 0;
    for (int k = 0; k < component_count(pivot.spin); ++k)
      count += parts(pivot.shape, k) * parts(rest.shape, closing_partner(pivot.spin, k).first);
    count *= static_cast<std::int64_t>(currents_.state_count(pivot.legs | rest.legs));
    return add_to_sum(
        out, 0,
        out.slotted_coefficient({Constants::one, weight * count}).re *
            measure_of_product(out.builder(), 2, product.strong_power != 0 ? std::optional(2) : std::nullopt,
                               layout_)
                .noise);
  });
}

const Use& RoundingRoutines::condition(int line) {
  return memoised(conditions_, line, [&] {
    RoutineWriter out = library_.writer();
    const Momentum p = out.momentum(0, layout_.interleave);
    const Complex denominator = out.denominator(currents_.lines[line], p);
    const Value terms = MeanSquares(out.builder(), [&](int) { return mean_square(p); })
                            .with(out.form_factors(), ErrorBounds())
                            .total({denominator});
    return add_to_sum(out, 0, terms * squared(library_.load_denominator(out, line)));
  });
}

Use RoundingRoutines::numbers(int count) {
  RoutineWriter out = library_.writer();
  Value sum;
  for (int k = 0; k < count; ++k) sum = sum + out.builder().load({SourceKind::operand, k, 0});
  return add_to_sum(out, 0, sum);
}

Use RoundingRoutines::geometric_mean() {
  RoutineWriter out = library_.writer();
  return add_to_sum(out, 0,
                    root(out.builder().load({SourceKind::operand, 0, 0})) *
                        root(out.builder().load({SourceKind::operand, 1, 0})));
}

}  // namespace feynjit
