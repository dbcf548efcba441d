#include "ir/program/apply_rule.h"

#include <algorithm>
#include <utility>

#include "ir/program/dirac.h"
#include "ir/program/tensor.h"

namespace feynjit {
namespace {

using FactorKind = Factor::Kind;
/// A weight for each operand's momentum.
using MomentumSum = std::vector<Number>;

/// Monomials that differ only in whose momentum their last factor is, as one.
struct Merged {
  std::vector<Factor> factors;
  Number weight;
  MomentumSum last_momentum;
};

MomentumSum momentum_of(int leg, int operands) {
  MomentumSum weights(operands, leg == operands ? -1 : 0);
  if (leg < operands) weights[leg] = 1;
  return weights;
}

std::vector<Merged> merge_momenta(const Rule& rule) {
  std::vector<Merged> all;
  for (Monomial monomial : rule.monomials) {
    if (monomial.factors.empty() || monomial.factors.back().kind != FactorKind::momentum) {
      all.push_back({monomial.factors, monomial.weight, {}});
      continue;
    }
    const MomentumSum weights = momentum_of(std::exchange(monomial.factors.back().leg, 0), rule.operands());
    auto same = std::ranges::find(all, monomial.factors, &Merged::factors);
    if (same == all.end()) same = all.insert(same, {monomial.factors, 1, MomentumSum(weights.size())});
    for (std::size_t k = 0; k < weights.size(); ++k) {
      same->last_momentum[k] = same->last_momentum[k] + monomial.weight * weights[k];
    }
  }
  return all;
}

Tensor field_tensor(const Field& field, Spin spin, int place) {
  Tensor tensor;
  if (is_fermion(spin)) tensor.indices.push_back({2 * place, false});
  for (int k = 0; k < vector_indices(spin); ++k)
    tensor.indices.push_back({2 * place + static_cast<int>(tensor.indices.size()), true});
  for (std::size_t k = 0; k < field.size(); ++k) {
    if (!field[k].is_zero()) tensor.entries[k] = field[k];
  }
  return tensor;
}

/// Moves out of the network all that is connected to an index of `seed`.
std::vector<Tensor> take_connected(std::vector<Tensor>& network, const Tensor& seed) {
  std::vector<Tensor> taken;
  for (std::size_t next = 0; next <= taken.size(); ++next) {
    const Tensor& current = next == 0 ? seed : taken[next - 1];
    const auto linked =
        std::ranges::stable_partition(network, [&](const Tensor& t) { return !t.shares_index(current); });
    std::ranges::move(linked, std::back_inserter(taken));
    network.erase(linked.begin(), linked.end());
  }
  return taken;
}

class Application {
 public:
  Application(Builder& builder, const Rule& rule, std::span<const Field> operands,
              std::span<const Momentum> momenta)
      : builder_(builder), rule_(rule), operands_(operands), momenta_(momenta) {}

  void add_to(Field& sum, const Complex& coefficient) {
    Tensor total = field_tensor(sum, rule_.spins.back(), rule_.operands());
    // The scalars that multiply the same open part are added first.
    std::vector<std::pair<std::vector<Tensor>, Complex>> terms;
    for (const Merged& monomial : merge_momenta(rule_)) {
      std::vector<Tensor> closed = network(monomial);
      std::vector<Tensor> open = take_connected(closed, total);
      reduce(open, 2);
      closed.push_back(scalar(builder_.complex_constant(monomial.weight)));
      reduce(closed, 1);
      auto same = std::ranges::find_if(terms, [&](const auto& term) { return term.first == open; });
      if (same == terms.end()) same = terms.emplace(same, std::move(open), Complex());
      same->second = same->second + closed[0].entries[0];
    }
    for (auto& [open, factor] : terms) add_product(std::move(open), coefficient * factor, total);
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] = total.entries[k];
  }

  std::vector<std::vector<Tensor>> networks(const Complex& coefficient) {
    std::vector<std::vector<Tensor>> all;
    for (const Merged& monomial : merge_momenta(rule_))
      all.emplace_back(network(monomial)).push_back(scalar(monomial.weight * coefficient));
    return all;
  }

 private:
  static Tensor scalar(const Complex& value) { return {.entries = {{0, value}}}; }

  /// The last contraction goes straight into the total, unless the factor is cheaper to apply after it.
  void add_product(std::vector<Tensor> open, const Complex& factor, Tensor& total) {
    if (open.empty()) open.push_back(scalar(builder_.complex_constant(1)));
    if (open.size() == 2) {
      const auto cost = [](const Tensor& t) { return t.is_constant ? SIZE_MAX : t.distinct_values(); };
      if (cost(open[1]) < cost(open[0])) std::swap(open[0], open[1]);
      const bool keeps_phase = factor.re.is_zero() || factor.im.is_zero();
      if (keeps_phase && (is_unit(factor) || !open[1].is_constant))
        return multiply_add(factor * open[0], open[1], total);
      reduce(open, 1);
    }
    multiply_add(scalar(factor), open[0], total);
  }

  bool is_unit(const Complex& factor) {
    const int one = builder_.constant(1).ref.id;
    return factor.re.ref.id == one || factor.im.ref.id == one;
  }

  Tensor constant(const ExactTensor& exact, std::vector<Tensor::Index> indices) {
    Tensor tensor{.indices = std::move(indices), .is_constant = true};
    for (const ExactEntry& entry : exact)
      tensor.entries[entry.position] = builder_.complex_constant(entry.value);
    return tensor;
  }

  [[nodiscard]] Tensor momentum(const MomentumSum& weights, Tensor::Index index) const {
    Field field(4);
    for (std::size_t k = 0; k < weights.size(); ++k) {
      for (int mu = 0; mu < 4; ++mu) field[mu] = field[mu] + weights[k] * Complex{momenta_[k][mu], {}};
    }
    Tensor tensor = field_tensor(field, Spin::vector, 0);
    tensor.indices = {index};
    return tensor;
  }

  std::vector<Tensor> network(const Merged& monomial) {
    std::vector<Tensor> tensors;
    for (int k = 0; std::cmp_less(k, operands_.size()); ++k)
      tensors.push_back(field_tensor(operands_[k], rule_.spins[k], k));
    int next_light_cone_index = -1;
    for (const Factor& factor : monomial.factors) {
      std::vector<Tensor::Index> indices;
      for (int k = 0; k < factor.rank(); ++k)
        indices.push_back({factor.indices[k], k < factor.vector_rank()});
      if (factor.kind == FactorKind::momentum) {
        const bool last = &factor == &monomial.factors.back();
        tensors.push_back(
            momentum(last ? monomial.last_momentum : momentum_of(factor.leg, rule_.operands()), indices[0]));
      } else if (factor.kind == FactorKind::gamma) {
        const Tensor::Index inner{next_light_cone_index--, false};
        tensors.push_back(constant(light_cone_weights(), {indices[0], inner}));
        tensors.back().contract_last = true;
        tensors.push_back(constant(light_cone_gammas(), {inner, indices[1], indices[2]}));
      } else {
        tensors.push_back(constant(exact_tensor(factor.kind), indices));
      }
    }
    return tensors;
  }

  Builder& builder_;
  const Rule& rule_;
  std::span<const Field> operands_;
  std::span<const Momentum> momenta_;
};

}  // namespace

void apply_rule(Builder& builder, const Rule& rule, const Complex& coefficient,
                std::span<const Field> operands, std::span<const Momentum> momenta, Field& sum) {
  Application(builder, rule, operands, momenta).add_to(sum, coefficient);
}

std::vector<std::vector<Tensor>> rule_networks(Builder& builder, const Rule& rule, const Complex& coefficient,
                                               std::span<const Momentum> momenta) {
  return Application(builder, rule, {}, momenta).networks(coefficient);
}

std::pair<int, int> closing_partner(Spin spin, int component) {
  const int first = component % 4, second_sign = component / 4 > 0 ? -1 : 1;
  if (is_fermion(spin)) return {component ^ 1, (first == 0 || first == 3 ? -1 : 1) * second_sign};
  return {component, (first > 0 ? -1 : 1) * second_sign};
}

}  // namespace feynjit
