#include "ir/passes/routine_library.h"

#include <algorithm>
#include <set>

#include "ir/algebra/memo.h"
#include "ir/program/apply_rule.h"

namespace feynjit {
namespace {

using SourceKind = Source::Kind;

Value power(Builder& builder, Value base, int exponent) {
  if (exponent < 0) return builder.constant(1) / power(builder, base, -exponent);
  if (exponent == 0) return builder.constant(1);
  const Value half = power(builder, base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

/// The accumulators that have changed.
std::vector<Result> changed_sums(Builder& builder, const std::vector<Value>& sums) {
  std::vector<Result> results;
  for (int k = 0; std::cmp_less(k, sums.size()); ++k) {
    if (sums[k] != builder.load({SourceKind::sum, 0, k})) results.push_back({k, narrow(sums[k]).ref});
  }
  return results;
}

/// Numbers the fixed operands that the code reads consecutively, and returns their old numbers from 0.
std::vector<int> drop_unused_operands(Code& code, int mapped) {
  const auto is_fixed = [mapped](const Instruction& i) {
    return i.op == Instruction::Op::load && i.source.kind == SourceKind::operand &&
           i.source.operand >= mapped;
  };
  std::set<int> used;
  for (const Instruction& instruction : code.instructions) {
    if (is_fixed(instruction)) used.insert(instruction.source.operand - mapped);
  }
  for (Instruction& instruction : code.instructions) {
    int& operand = instruction.source.operand;
    if (is_fixed(instruction))
      operand = mapped + static_cast<int>(std::distance(used.begin(), used.find(operand - mapped)));
  }
  return {used.begin(), used.end()};
}

unsigned head_of(unsigned routine, unsigned slot) {
  if (routine >> routine_bits != 0 || slot >> (32 - routine_bits) != 0) {
    throw UserError({},
                    "the process needs over {} kinds of vertex or {} couplings; narrow it by coupling orders "
                    "or a restriction",
                    1U << routine_bits, 1U << (32 - routine_bits));
  }
  return routine | slot << routine_bits;
}

}  // namespace

RoutineLibrary::RoutineLibrary(const Currents& currents, const Program& program)
    : currents_(currents),
      precision_(program.precision),
      layout_(program.layout),
      is_crossable_(program.is_crossable) {}

RoutineWriter RoutineLibrary::writer() const {
  return {currents_.constants, currents_.rules, precision_ == Precision::fp32};
}

unsigned RoutineLibrary::first_slot(const std::vector<Slot>& slots) {
  if (slots.empty()) return 0;
  const auto [entry, fresh] = first_slots_.try_emplace(slots, slots_.size());
  if (fresh) slots_.insert(slots_.end(), slots.begin(), slots.end());
  return entry->second;
}

RoutineLibrary::Use RoutineLibrary::add(Interner<Routine>& family, RoutineWriter& writer,
                                        std::vector<Result> results, Routine routine) {
  routine.code = writer.builder().finish(std::move(results));
  Use use{.operations = routine.code.operations(),
          .fixed = drop_unused_operands(routine.code, routine.mapped),
          .size = routine.size};
  routine.fixed = static_cast<int>(use.fixed.size());
  use.head = head_of(family.intern(std::move(routine)), first_slot(writer.slots()));
  return use;
}

RoutineLibrary::Use RoutineLibrary::with_kind(Use use, const auto& uses, const auto& opposite) {
  const auto found = uses.find(opposite);
  use.kind = found != uses.end() ? -found->second.kind : ++kinds_;
  return use;
}

std::pair<unsigned, int> RoutineLibrary::spreading(unsigned head, int kind, bool is_product, int size) {
  return memoised(spreading_, std::abs(kind), [&] {
    Interner<Routine>& family = is_product ? products_ : terms_;
    Routine routine = family[routine_of(head)];
    routine.spreads = size;
    return std::pair(head_of(family.intern(std::move(routine)), head >> routine_bits), kind);
  });
}

RoutineLibrary::Use RoutineLibrary::add_term(RoutineWriter& writer, std::vector<Result> results) {
  return add(terms_, writer, std::move(results), {});
}

RoutineLibrary::Use RoutineLibrary::add_finish(RoutineWriter& writer, const std::vector<Value>& numbers,
                                               int sums) {
  std::vector<Result> results;
  for (const Value value : numbers)
    results.push_back({static_cast<int>(results.size()) * layout_.interleave, narrow(value).ref});
  return add(finishes_, writer, std::move(results), {.size = static_cast<int>(numbers.size()), .sums = sums});
}

Complex RoutineLibrary::load_denominator(RoutineWriter& writer, int line) const {
  RoutineWriter trial = this->writer();
  const Shape shape = Shape::of({trial.inverse_denominator(currents_.lines[line], trial.momentum(0))});
  return writer.field(1, Spin::scalar, shape, layout_.interleave)[0];
}

RoutineLibrary::Use RoutineLibrary::add_seed(RoutineWriter& writer,
                                             const std::vector<std::vector<Value>>& states) {
  const int size = static_cast<int>(states[0].size());
  std::vector<Result> results;
  for (int state = 0; std::cmp_less(state, states.size()); ++state) {
    for (int k = 0; k < size; ++k) {
      results.push_back({layout_.offset(size, state) + k * layout_.interleave, narrow(states[state][k]).ref});
    }
  }
  return add(seeds_, writer, std::move(results), {.size = size});
}

// Single precision would overflow. So each boson is multiplied by this energy, each fermion by its root, and
// the first leg by its inverse fourth power: currents then keep their size as legs are added, and amplitudes
// have no dimension.
Value RoutineLibrary::energy_scale(RoutineWriter& writer) const {
  const Value one = writer.builder().constant(1);
  if (!is_scaled()) return one;
  const Momentum p = writer.input_momentum(input_total);
  const Value s = p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3];
  return Number::ratio(1, 4) * root(select_positive(s, s, one));
}

RoutineLibrary::Use RoutineLibrary::external(const Current& current) {
  RoutineWriter out = writer();
  Momentum p = out.input_momentum(input_momentum);
  // The states of the other side differ only by their order and their phases, which no sum of squares sees.
  const Value outgoing = p[0];
  for (Value& component : p) {
    const Value as_planned = current.external.incoming ? -component : component;
    component = is_crossable_ ? select_positive(outgoing, component, -component) : as_planned;
  }
  const Value energy = energy_scale(out);
  Value scale = is_fermion(current.spin) && is_scaled() ? root(energy) : energy;
  if (current.legs == only(0)) scale = scale * power(out.builder(), energy, -4);
  // Exact zeros, so that the estimate of the error calls for no rescue.
  if (current.legs == only(0) && current.external.is_chosen)
    scale = select_positive(out.builder().load({SourceKind::input, 0, input_state}, true), scale, {});
  std::vector<std::vector<Value>> states;
  for (const Field& state :
       particle_states(out.builder(), current.external, p, out.coefficient(current.mass, true).re)) {
    for (Value& value : states.emplace_back(current.shape.pack(state))) value = scale * value;
  }
  return add_seed(out, states);
}

RoutineLibrary::Use RoutineLibrary::momentum() {
  RoutineWriter out = writer();
  const Momentum p = out.input_momentum(input_momentum);
  return add_seed(out, {{p.begin(), p.end()}});
}

RoutineLibrary::Use RoutineLibrary::denominator(int line) {
  RoutineWriter out = writer();
  const Field inverse = {out.inverse_denominator(currents_.lines[line], out.input_momentum(input_momentum))};
  return add_seed(out, {Shape::of(inverse).pack(inverse)});
}

RoutineLibrary::Use RoutineLibrary::strong_power(int exponent) {
  RoutineWriter out = writer();
  const Value squared = out.builder().load({SourceKind::input, 0, input_coupling}, true);
  const Value even = power(out.builder(), squared, exponent / 2);
  return add_seed(out, {{exponent % 2 == 0 ? even : even * root(squared)}});
}

const RoutineLibrary::Use& RoutineLibrary::term(const Term& term, Shape sum) {
  const std::vector<Shape> shapes = currents_.shapes_of(term.operands);
  const WeightedRule& action = term.action;
  const auto key = [&](const Number& factor) {
    return std::tuple(action.rule, Coefficient{action.coefficient.constant, factor}, action.strong_power != 0,
                      sum, shapes);
  };
  return memoised(term_uses_, key(action.coefficient.factor), [&] {
    RoutineWriter out = writer();
    const int count = static_cast<int>(shapes.size());
    Complex coefficient = layout_.signs_in_slots ? out.slotted_coefficient(action.coefficient)
                                                 : out.coefficient(action.coefficient);
    if (action.strong_power != 0)
      coefficient = out.builder().load({SourceKind::operand, 2 * count, 0}) * coefficient;
    Field field = out.sums(component_count(currents_.rules[action.rule].spins.back()), sum);
    out.add_term(action.rule, coefficient, shapes, layout_.interleave, field);
    return with_kind(add(terms_, out, changed_sums(out.builder(), sum.pack(field)), {.mapped = count}),
                     term_uses_, key(-action.coefficient.factor));
  });
}

const RoutineLibrary::Use& RoutineLibrary::finish(const Current& current) {
  return memoised(finish_uses_, {current.line, current.spin, current.sum_shape}, [&] {
    RoutineWriter out = writer();
    Field field = out.sums(component_count(current.spin), current.sum_shape);
    if (current.line >= 0) {
      field = out.propagate(currents_.lines[current.line], current.spin, field,
                            out.momentum(0, layout_.interleave), load_denominator(out, current.line));
    }
    return add_finish(out, current.shape.pack(field), current.sum_shape.size());
  });
}

const RoutineLibrary::Use& RoutineLibrary::product(const Product& product, int tile_legs,
                                                   unsigned tile_in_pivot, Parts parts) {
  const std::array sides = {&currents_.currents[product.pivot], &currents_.currents[product.rest]};
  const Spin spin = sides[0]->spin;
  const auto key = [&](const Number& factor) {
    return std::tuple(spin, sides[0]->shape, sides[1]->shape, tile_in_pivot, factor,
                      product.strong_power != 0);
  };
  return memoised(product_uses_, key(product.factor), [&] {
    RoutineWriter out = writer();
    Complex coefficient = layout_.signs_in_slots ? out.slotted_coefficient({Constants::one, product.factor})
                                                 : out.coefficient({Constants::one, product.factor});
    const int in_pivot = std::popcount(tile_in_pivot);
    const int split = layout_.states_side_by_side ? 1 << in_pivot : 0;
    const int mapped = split == 0 ? 2 : split + (1 << (tile_legs - in_pivot));
    if (product.strong_power != 0)
      coefficient = out.builder().load({SourceKind::operand, mapped, 0}) * coefficient;
    const int scaled =
        sides[0]->shape.size() << in_pivot <= sides[1]->shape.size() << (tile_legs - in_pivot) ? 0 : 1;
    const auto field = [&](int side, int tile_state) {
      int state = 0, next_bit = 0;
      for (int leg = 0; leg < tile_legs; ++leg) {
        if (contains(tile_in_pivot, leg) == (side == 0)) state |= (tile_state >> leg & 1) << next_bit++;
      }
      const Shape shape = sides[side]->shape;
      if (split != 0) return out.field(side * split + state, spin, shape, layout_.interleave);
      return out.field(side, spin, shape, layout_.interleave, layout_.offset(shape.size(), state));
    };
    const Shape shape = Shape().with_real_parts(1 << tile_legs).times(parts);
    const Field before = out.sums(1 << tile_legs, shape);
    Field sums = layout_.products_apart ? Field(before.size()) : before;
    // Component by component, so that only the sums stay in registers for long.
    for (int k = 0; k < component_count(spin); ++k) {
      const auto [partner, sign] = closing_partner(spin, k);
      for (int state = 0; state < 1 << tile_legs; ++state) {
        std::array factors = {sign * field(0, state)[k], field(1, state)[partner]};
        factors[scaled] = coefficient * factors[scaled];
        sums[state] = multiply_add(factors[0], factors[1], sums[state]);
      }
    }
    for (std::size_t k = 0; layout_.products_apart && k < sums.size(); ++k) sums[k] = before[k] + sums[k];
    return with_kind(add(products_, out, changed_sums(out.builder(), shape.pack(sums)),
                         {.mapped = mapped, .split = split}),
                     product_uses_, key(-product.factor));
  });
}

const std::pair<RoutineLibrary::Use, Shape>& RoutineLibrary::density(const DensityPart& part,
                                                                     bool is_amputated,
                                                                     std::array<Shape, 2> shapes,
                                                                     int states) {
  return memoised(density_uses_, {part, is_amputated, shapes, states}, [&] {
    RoutineWriter out = writer();
    const auto add_states = [&](Field sum) {
      for (int state = 0; state < states; ++state) {
        const auto field = [&](int side) {
          return out.field(part.is_hermitian ? 0 : side, part.spins[side], shapes[side], layout_.interleave,
                           layout_.offset(shapes[side].size(), state));
        };
        add_density(part, is_amputated, field(0), field(1), sum);
      }
      return sum;
    };
    const Shape shape = Shape::of(add_states(Field(component_count(density_spin))));
    const Field sum = add_states(out.sums(component_count(density_spin), shape));
    return std::pair(
        add(terms_, out, changed_sums(out.builder(), shape.pack(sum)), {.mapped = part.is_hermitian ? 1 : 2}),
        shape);
  });
}

const RoutineLibrary::Use& RoutineLibrary::density_product(const DensityPart& part,
                                                           std::array<Shape, 2> shapes, const Number& factor,
                                                           bool has_power) {
  return memoised(density_product_uses_, {part, shapes, factor, has_power}, [&] {
    RoutineWriter out = writer();
    Complex coefficient = out.coefficient({Constants::one, factor});
    if (has_power) coefficient = out.builder().load({SourceKind::operand, 2, 0}) * coefficient;
    const Complex product =
        feynjit::density_product(part, out.field(0, density_spin, shapes[0], layout_.interleave),
                                 out.field(1, density_spin, shapes[1], layout_.interleave));
    const Complex sum = multiply_add(coefficient, product, {out.builder().load({SourceKind::sum, 0, 0}), {}});
    return add_term(out, changed_sums(out.builder(), {sum.re}));
  });
}

Code RoutineLibrary::normalisation(const Number& factor) {
  RoutineWriter out = writer();
  Builder& builder = out.builder();
  const int dimension = 2 * static_cast<int>(currents_.legs.size()) - std::popcount(currents_.fermions) - 8;
  const Value value =
      builder.load({SourceKind::slot, 0, static_cast<int>(first_slot({{{Constants::one, factor}}}))}, true) *
      power(builder, builder.load({SourceKind::input, 0, input_coupling}, true),
            currents_.common_strong_power) *
      power(builder, energy_scale(out), -dimension);
  return builder.finish({{0, value.ref}});
}

void RoutineLibrary::move_to(Program& program) && {
  program.slots = std::move(slots_);
  program.seeds = std::move(seeds_).values();
  program.terms = std::move(terms_).values();
  program.finishes = std::move(finishes_).values();
  program.products = std::move(products_).values();
}

}  // namespace feynjit
