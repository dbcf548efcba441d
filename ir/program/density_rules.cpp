#include "ir/program/density_rules.h"

#include <algorithm>
#include <utility>

#include "ir/program/apply_rule.h"
#include "ir/program/density.h"

namespace feynjit {
namespace {

/// Entry (k, l) is a component k times a conjugate component l.
using Hermitian = std::vector<Field>;

std::vector<std::pair<int, int>> triangle_of(Spin spin) { return DensityPart{{spin, spin}, true}.entries(); }

Hermitian unfolded(Spin spin, const Field& density) {
  Hermitian matrix(component_count(spin), Field(component_count(spin)));
  for (std::size_t next = 0; const auto& [k, l] : triangle_of(spin)) {
    matrix[l][k] = density[next].conjugate();
    matrix[k][l] = density[next++];
  }
  return matrix;
}

Field folded(Spin spin, const auto& entry) {
  Field density;
  for (const auto& [k, l] : triangle_of(spin)) {
    const Complex value = entry(k, l);
    density.push_back({value.re, k == l ? Value() : value.im});
  }
  density.resize(component_count(density_spin));
  return density;
}

Complex coefficient_product(RoutineWriter& writer, const WeightedRule& a, const WeightedRule& b) {
  const Complex first = writer.coefficient(a.coefficient);
  if (&a == &b) return {first.re * first.re + first.im * first.im, {}};
  return first * writer.coefficient(b.coefficient).conjugate();
}

/// For rules without momenta. The result is then a sum of exact numbers times a number of each operand, and
/// most of its terms merge or cancel.
class ExactDensityVertex {
 public:
  ExactDensityVertex(RoutineWriter& writer, const std::array<Hermitian, 2>& operands, int outer)
      : writer_(writer), operands_(operands), outer_(outer) {}

  /// Adds `weight` times the sum of `phase` a conj(b) and its conjugate.
  void add(const Rule& a, const Rule& b, const Number& phase, Value weight, Field& sum) {
    if (weight.is_zero()) return;
    std::map<std::pair<int, int>, std::array<Bilinear, 2>> entries;
    const std::vector<Entry> right = entries_of(b);
    for (const Entry& x : entries_of(a)) {
      for (const Entry& y : right) {
        const Number factor = phase * x.value * y.value.conjugate();
        const std::array values = {operands_[0][x.from[0]][y.from[0]], operands_[1][x.from[1]][y.from[1]]};
        if (x.to <= y.to) collect(factor, values[outer_], values[1 - outer_], entries[{x.to, y.to}]);
        if (y.to <= x.to)
          collect(factor.conjugate(), values[outer_].conjugate(), values[1 - outer_].conjugate(),
                  entries[{y.to, x.to}]);
      }
    }
    for (std::size_t next = 0; const auto& place : triangle_of(a.spins.back())) {
      Complex& entry = sum[next++];
      entry = {added(entries[place][0], weight, entry.re), added(entries[place][1], weight, entry.im)};
    }
  }

 private:
  struct Entry {
    std::array<int, 2> from;
    int to;
    Number value;
  };
  /// By the instructions that load its two factors.
  using Bilinear = std::map<int, std::map<int, Number>>;

  static std::vector<Entry> entries_of(const Rule& rule) {
    Builder builder;
    const auto number = [&builder](Value value) {
      return value.is_zero() ? Number() : builder.instruction(value).constant * (value.ref.negated ? -1 : 1);
    };
    const Complex one = builder.complex_constant(1);
    const int first = component_count(rule.spins[0]), second = component_count(rule.spins[1]);
    std::vector<Entry> entries;
    for (int k = 0; k < first * second; ++k) {
      std::array units = {Field(first), Field(second)};
      units[0][k / second] = units[1][k % second] = one;
      Field result(component_count(rule.spins[2]));
      apply_rule(builder, rule, one, units, {}, result);
      for (int to = 0; std::cmp_less(to, result.size()); ++to) {
        if (!result[to].is_zero())
          entries.push_back(
              {{k / second, k % second}, to, number(result[to].re) + Number::i() * number(result[to].im)});
      }
    }
    return entries;
  }

  static void collect(const Number& factor, const Complex& a, const Complex& b,
                      std::array<Bilinear, 2>& parts) {
    for (const auto& [x, x_unit] : {std::pair(a.re, Number(1)), std::pair(a.im, Number::i())}) {
      for (const auto& [y, y_unit] : {std::pair(b.re, Number(1)), std::pair(b.im, Number::i())}) {
        if (x.is_zero() || y.is_zero()) continue;
        const Number product = factor * x_unit * y_unit * (x.ref.negated == y.ref.negated ? 1 : -1);
        Number &re = parts[0][x.ref.id][y.ref.id], &im = parts[1][x.ref.id][y.ref.id];
        re = re + product.real();
        im = im + product.imag();
      }
    }
  }

  /// Each sum over the inner operand starts with a plain 1, so that all entries share it.
  Value added(const Bilinear& form, Value weight, Value sum) {
    Builder& builder = writer_.builder();
    for (const auto& [outer, terms] : form) {
      Value inner;
      Number first;
      for (const auto& [id, factor] : terms) {
        if (factor.is_zero()) continue;
        if (first.is_zero()) first = factor;
        inner = inner + factor / first * Value{&builder, {id}};
      }
      sum = sum + (first * weight * Value{&builder, {outer}}) * inner;
    }
    return sum;
  }

  RoutineWriter& writer_;
  const std::array<Hermitian, 2>& operands_;
  int outer_;
};

/// Of the conjugate side of a network: far from any that a rule has.
constexpr int conjugate_names = 1000;

Tensor on_other_side(Tensor tensor) {
  for (Tensor::Index& index : tensor.indices)
    index.name += index.name > conjugate_names / 2 ? -conjugate_names : conjugate_names;
  for (auto& [position, value] : tensor.entries) value = value.conjugate();
  return tensor;
}

Tensor density_tensor(const Hermitian& matrix, Spin spin, int place) {
  Tensor tensor;
  const bool is_vector = spin == Spin::vector;
  if (spin != Spin::scalar)
    tensor.indices = {{2 * place, is_vector}, {2 * place + conjugate_names, is_vector}};
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    for (std::size_t l = 0; l < matrix.size(); ++l) {
      if (!matrix[k][l].is_zero()) tensor.entries[k + 4 * l] = matrix[k][l];
    }
  }
  return tensor;
}

void add_by_networks(RoutineWriter& writer, const std::vector<Rule>& rules, const DensityVertex& vertex,
                     const std::array<Hermitian, 2>& operands, Value weight, int stride, Field& sum) {
  const std::vector<Spin>& spins = rules[vertex.actions[0].rule].spins;
  const std::array momenta = {writer.momentum(2, stride), writer.momentum(3, stride)};
  std::vector<std::vector<Tensor>> networks;
  for (const WeightedRule& action : vertex.actions) {
    std::ranges::move(
        rule_networks(writer.builder(), rules[action.rule], writer.coefficient(action.coefficient), momenta),
        std::back_inserter(networks));
  }
  Tensor total = density_tensor(unfolded(spins[2], sum), spins[2], 2);
  for (std::size_t a = 0; a < networks.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      std::vector<Tensor> network = {density_tensor(operands[0], spins[0], 0),
                                     density_tensor(operands[1], spins[1], 1)};
      std::ranges::copy(networks[a], std::back_inserter(network));
      std::ranges::transform(networks[b], std::back_inserter(network), on_other_side);
      network.push_back({.entries = {{0, {weight, {}}}}});
      reduce(network, 2);
      multiply_add(network[0], network[1], total);
      if (a != b) multiply_add(on_other_side(network[0]), on_other_side(network[1]), total);
    }
  }
  sum = folded(spins[2], [&total](int k, int l) { return total.entries[k + 4 * l]; });
}

}  // namespace

bool has_momenta(const Rule& rule) {
  return std::ranges::any_of(rule.monomials, [](const Monomial& monomial) {
    return std::ranges::count(monomial.factors, Factor::Kind::momentum, &Factor::kind) > 0;
  });
}

void add_density_vertex(RoutineWriter& writer, const std::vector<Rule>& rules, const DensityVertex& vertex,
                        DensityMethod method, Value weight, int stride, Field& sum) {
  const auto operand = [&](int k) {
    return unfolded(rules[vertex.actions[0].rule].spins[k],
                    writer.field(k, density_spin, vertex.shapes[k], stride));
  };
  const std::array operands = {operand(0), operand(1)};
  if (method == DensityMethod::networks)
    return add_by_networks(writer, rules, vertex, operands, weight, stride, sum);
  ExactDensityVertex exact(writer, operands, method == DensityMethod::by_first_operand ? 0 : 1);
  for (std::size_t k = 0; k < vertex.actions.size(); ++k) {
    for (const WeightedRule& b : std::span(vertex.actions).first(k + 1)) {
      const WeightedRule& a = vertex.actions[k];
      const Complex product = weight * coefficient_product(writer, a, b);
      exact.add(rules[a.rule], rules[b.rule], &a == &b ? Number::ratio(1, 2) : 1, product.re, sum);
      exact.add(rules[a.rule], rules[b.rule], Number::i(), product.im, sum);
    }
  }
}

Field propagate_density(RoutineWriter& writer, const Line& line, Spin spin, const Field& sum,
                        const Momentum& p, const Complex& inverse_denominator) {
  const Complex one = writer.builder().complex_constant(1);
  const Value square =
      inverse_denominator.re * inverse_denominator.re + inverse_denominator.im * inverse_denominator.im;
  Hermitian matrix = unfolded(spin, sum);
  // Each turn acts on the first index, and then swaps the two and conjugates.
  for (int turn = 0; turn < 2; ++turn) {
    Hermitian next;
    for (std::size_t l = 0; l < matrix.size(); ++l) {
      Field column;
      for (const Field& row : matrix) column.push_back(row[l]);
      for (Complex& entry : next.emplace_back(writer.propagate(line, spin, column, p, one)))
        entry = entry.conjugate();
    }
    matrix = std::move(next);
  }
  return folded(spin, [&](int k, int l) { return square * matrix[k][l]; });
}

Field amputated_density(Spin spin, const Field& sum) {
  const Hermitian matrix = unfolded(spin, sum);
  return folded(spin, [&](int k, int l) {
    const auto [row, row_sign] = closing_partner(spin, k);
    const auto [column, column_sign] = closing_partner(spin, l);
    return Number(row_sign * column_sign) * matrix[row][column];
  });
}

}  // namespace feynjit
