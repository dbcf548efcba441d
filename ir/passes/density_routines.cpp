#include "ir/passes/density_routines.h"

#include <algorithm>

#include "ir/algebra/memo.h"
#include "ir/program/apply_rule.h"

namespace feynjit {
namespace {

constexpr int density_size = component_count(density_spin);

std::vector<Result> results_of(const std::vector<Value>& values) {
  std::vector<Result> results;
  for (const Value value : values) results.push_back({static_cast<int>(results.size()), value.ref});
  return results;
}

/// Only the sums that have changed.
std::vector<Result> new_sums(RoutineWriter& out, Shape shape, const Field& sums) {
  std::vector<Result> results = results_of(shape.pack(sums));
  std::erase_if(results, [&out](const Result& result) {
    return result.value == out.builder().load({Source::Kind::sum, 0, result.index}).ref;
  });
  return results;
}

Value load_weight(RoutineWriter& out, const DensityWeight& weight, int operand) {
  const Value factor = out.coefficient({Constants::one, weight.factor}).re;
  return weight.power == 0 ? factor : factor * out.builder().load({Source::Kind::operand, operand, 0});
}

}  // namespace

DensityRoutines::VertexKey DensityRoutines::key_of(const DensityVertex& vertex) {
  VertexKey key({}, vertex.shapes);
  for (const WeightedRule& action : vertex.actions) key.first.emplace_back(action.rule, action.coefficient);
  return key;
}

const std::pair<DensityMethod, Shape>& DensityRoutines::cheapest(const DensityVertex& vertex) {
  return memoised(methods_, key_of(vertex), [&] {
    using enum DensityMethod;
    const bool is_exact = std::ranges::none_of(vertex.actions, [this](const WeightedRule& action) {
      return has_momenta(currents_.rules[action.rule]);
    });
    std::pair<DensityMethod, Shape> best;
    std::uint64_t least = UINT64_MAX;
    for (const DensityMethod method :
         is_exact ? std::vector{by_first_operand, by_second_operand} : std::vector{networks}) {
      RoutineWriter trial = library_.writer();
      Field sum(density_size);
      add_density_vertex(trial, currents_.rules, vertex, method, trial.builder().constant(1), stride_, sum);
      const Shape shape = Shape::of(sum);
      const std::uint64_t operations = trial.builder().finish(results_of(shape.pack(sum))).operations();
      if (operations < least) best = {method, shape};
      least = std::min(least, operations);
    }
    return best;
  });
}

const DensityRoutines::Use& DensityRoutines::vertex(const DensityVertex& vertex, const DensityWeight& weight,
                                                    Shape sum) {
  return memoised(vertices_, {key_of(vertex), weight.factor, weight.power != 0, sum}, [&] {
    RoutineWriter out = library_.writer();
    Field sums = out.sums(density_size, sum);
    add_density_vertex(out, currents_.rules, vertex, cheapest(vertex).first, load_weight(out, weight, 4),
                       stride_, sums);
    return library_.add_term(out, new_sums(out, sum, sums));
  });
}

DensityRoutines::Use DensityRoutines::multiple(Shape shape, const DensityWeight& weight, Shape sum) {
  RoutineWriter out = library_.writer();
  const Value factor = load_weight(out, weight, 1);
  const Field density = out.field(0, density_spin, shape, stride_);
  Field sums = out.sums(density_size, sum);
  for (int k = 0; k < density_size; ++k) sums[k] = sums[k] + factor * density[k];
  return library_.add_term(out, new_sums(out, sum, sums));
}

const DensityRoutines::Use& DensityRoutines::product_and_size(Spin spin, std::array<Shape, 2> shapes,
                                                              const DensityWeight& weight) {
  return memoised(products_, {spin, shapes, weight.factor, weight.power != 0}, [&] {
    RoutineWriter out = library_.writer();
    const DensityPart part{{spin, spin}, true};
    const Field pivot = out.field(0, density_spin, shapes[0], stride_),
                rest = out.field(1, density_spin, shapes[1], stride_);
    std::array<Value, 2> traces;
    for (std::size_t next = 0; const auto& [k, l] : part.entries()) {
      if (k == l) traces = {traces[0] + pivot[next].re, traces[1] + rest[next].re};
      ++next;
    }
    const Shape shape = Shape().with_real_parts(2);
    const Value factor = load_weight(out, weight, 2);
    Field sums = out.sums(2, shape);
    sums[0].re = sums[0].re + factor * density_product(part, pivot, rest).re;
    sums[1].re = sums[1].re + factor * traces[0] * traces[1];
    return library_.add_term(out, new_sums(out, shape, sums));
  });
}

const DensityRoutines::Use& DensityRoutines::square(const Product& product, const DensityWeight& weight) {
  const Spin spin = currents_.currents[product.pivot].spin;
  const std::array shapes = {currents_.currents[product.pivot].shape, currents_.currents[product.rest].shape};
  return memoised(squares_, {spin, shapes, weight.factor, weight.power != 0}, [&] {
    RoutineWriter out = library_.writer();
    const Field pivot = out.field(0, spin, shapes[0], stride_), rest = out.field(1, spin, shapes[1], stride_);
    Complex amplitude;
    for (int k = 0; k < component_count(spin); ++k) {
      const auto [partner, sign] = closing_partner(spin, k);
      amplitude = multiply_add(sign * pivot[k], rest[partner], amplitude);
    }
    const Shape shape = Shape().with_real_parts(1);
    Field sums = out.sums(1, shape);
    sums[0].re = sums[0].re + load_weight(out, weight, 2) * (amplitude * amplitude.conjugate()).re;
    return library_.add_term(out, new_sums(out, shape, sums));
  });
}

const std::pair<DensityRoutines::Use, Shape>& DensityRoutines::finish(int line, Spin spin, Shape sum) {
  return memoised(finishes_, {line, spin, sum}, [&] {
    RoutineWriter out = library_.writer();
    const Field sums = out.sums(density_size, sum);
    const Field density =
        line < 0 ? amputated_density(spin, sums)
                 : propagate_density(out, currents_.lines[line], spin, sums, out.momentum(0, stride_),
                                     library_.load_denominator(out, line));
    const Shape shape = Shape::of(density);
    return std::pair(library_.add_finish(out, shape.pack(density), sum.size()), shape);
  });
}

}  // namespace feynjit
