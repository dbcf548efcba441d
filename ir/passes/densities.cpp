#include "ir/passes/densities.h"

#include <algorithm>
#include <numeric>

#include "ir/algebra/memo.h"

namespace feynjit {
namespace {

using DensitySum = std::map<std::pair<int, int>, Number>;

/// A density squares the cancellations of a collinear splitting, so these are always taken state by state.
bool is_small(const Current& current) { return std::popcount(current.legs) <= 2; }

void add_member(DensitySum& sum, int current, const DensityWeight& weight) {
  Number& factor = sum[{current, weight.power}];
  factor = factor + weight.factor;
}

/// Sums that differ only by a factor then share their task.
DensityWeight take_out_weight(DensitySum& sum) {
  DensityWeight weight{sum.begin()->second, INT32_MAX};
  for (const auto& [member, factor] : sum) weight.power = std::min(weight.power, member.second);
  for (const auto& [member, factor] : std::exchange(sum, {}))
    sum[{member.first, member.second - weight.power}] = factor / weight.factor;
  return weight;
}

/// For each sum on the other side, the sum on this side that it meets.
std::map<DensitySum, DensitySum> factorised(const std::vector<Densities::Pairing>& pairings, int side) {
  std::map<int, DensitySum> partners;
  for (const auto& [currents, weight] : pairings)
    add_member(partners[currents[side]], currents[1 - side], weight);
  std::map<DensitySum, DensitySum> products;
  for (auto& [current, sum] : partners) {
    const DensityWeight weight = take_out_weight(sum);
    add_member(products[sum], current, weight);
  }
  return products;
}

}  // namespace

Densities::Densities(TaskPool& pool)
    : pool_(pool), currents_(pool.currents()), routines_(pool.library(), currents_, pool.program().layout) {}

const Densities::Density& Densities::of_states(const DensityPart& part, bool is_amputated,
                                               std::array<int, 2> ids) {
  return memoised(of_states_, {part, is_amputated, ids}, [&]() -> Density {
    const std::array shapes = {currents_.currents[ids[0]].shape, currents_.currents[ids[1]].shape};
    const int states = static_cast<int>(currents_.state_count(currents_.currents[ids[0]].legs));
    const int in_a_call = std::gcd(states, 4);
    const auto& [use, shape] = pool_.library().density(part, is_amputated, shapes, in_a_call);
    if (shape.is_zero()) return {};
    tasks::Item item;
    for (int state = 0; state < states; state += in_a_call) {
      tasks::Call& call = item.calls.emplace_back(tasks::Call{use.head});
      std::vector<int> cells;
      for (int side = 0; side < (part.is_hermitian ? 1 : 2); ++side) {
        cells.push_back(pool_.program().layout.offset(shapes[side].size(), state));
        call.operands.push_back({pool_.current(ids[side])});
      }
      call.map = pool_.maps().map_of_one_state(cells);
      pool_.program().counts.current_operations += use.operations;
    }
    return {pool_.add_sum(std::move(item), shape), shape};
  });
}

Densities::Kind Densities::kind_of(int id) const {
  const Current& current = currents_.currents[id];
  return {current.legs, current.spin, is_small(current) ? -1 : current.line};
}

std::vector<Densities::Block> Densities::blocks(const std::vector<Pairing>& pairings) {
  const std::array ways = {factorised(pairings, 0), factorised(pairings, 1)};
  const int side = ways[0].size() <= ways[1].size() ? 0 : 1;
  std::vector<Block> list;
  for (auto [other, own] : ways[side]) {
    Block block{.weight = take_out_weight(own)};
    block.sides[side] = of_mix(own);
    block.sides[1 - side] = of_mix(other);
    if (block.sides[0].first != nullptr && block.sides[1].first != nullptr) list.push_back(block);
  }
  return list;
}

bool Densities::has_plain_vertex(int id) const {
  const std::vector<Term>& terms = currents_.currents[id].terms;
  const auto is_plain = [&](const Term& term) {
    return term.operands.size() == 2 && term.operands == terms[0].operands && term.action.strong_power == 0 &&
           std::ranges::max(currents_.rules[term.action.rule].spins) <= Spin::vector &&
           currents_.rules[term.action.rule].form_factor.empty();
  };
  return !terms.empty() && std::ranges::all_of(terms, is_plain);
}

const Densities::Density& Densities::of_mix(const Mix& mix) {
  return memoised(of_mixes_, mix, [&]() -> Density {
    const int id = mix.begin()->first.first;
    const Current& first = currents_.currents[id];
    const bool has_many_states = !is_small(first) && currents_.state_count(first.legs) * mix.size() > 1;
    if (has_many_states &&
        std::ranges::all_of(mix, [this](const auto& entry) { return has_plain_vertex(entry.first.first); }))
      return from_operands(mix);
    if (mix.size() > 1) return from_members(mix);
    return of_states({{first.spin, first.spin}, true}, first.line < 0 && !first.terms.empty(), {id, id});
  });
}

Densities::Density Densities::from_members(const Mix& mix) {
  std::vector<std::pair<Density, DensityWeight>> members;
  Shape shape;
  for (const auto& [member, factor] : mix) {
    const Density& density = of_mix({{{member.first, 0}, 1}});
    if (density.first != nullptr) members.emplace_back(density, DensityWeight{factor, member.second});
    shape = shape | density.second;
  }
  if (members.empty()) return {};
  tasks::Item item;
  for (const auto& member : members) {
    item.calls.push_back(pool_.call(
        routines_.multiple(member.first.second, member.second, shape),
        [&](int k) { return k == 0 ? member.first.first : pool_.strong_power(member.second.power); }));
  }
  return {pool_.add_sum(std::move(item), shape), shape};
}

Densities::Density Densities::from_operands(const Mix& mix) {
  struct Vertex {
    std::vector<WeightedRule> actions;
    std::array<Kind, 2> kinds;
    std::vector<Pairing> pairings = {};
    std::vector<Block> blocks = {};
  };
  std::vector<Vertex> vertices;
  for (const auto& [member, factor] : mix) {
    const std::vector<Term>& terms = currents_.currents[member.first].terms;
    const std::array operands = {terms[0].operands[0], terms[0].operands[1]};
    Vertex own{.kinds = {kind_of(operands[0]), kind_of(operands[1])}};
    for (const Term& term : terms) own.actions.push_back(term.action);
    auto same = std::ranges::find_if(vertices, [&own](const Vertex& other) {
      return other.kinds == own.kinds && other.actions == own.actions;
    });
    if (same == vertices.end()) same = vertices.insert(same, std::move(own));
    same->pairings.push_back({operands, {factor, member.second}});
  }
  const auto on = [](const Vertex& vertex, const Block& block) {
    return DensityVertex{vertex.actions, {block.sides[0].second, block.sides[1].second}};
  };
  Shape sum;
  for (Vertex& vertex : vertices) {
    vertex.blocks = blocks(vertex.pairings);
    std::erase_if(vertex.blocks,
                  [&](const Block& block) { return routines_.shape(on(vertex, block)).is_zero(); });
    for (const Block& block : vertex.blocks) sum = sum | routines_.shape(on(vertex, block));
  }
  const Current& first = currents_.currents[mix.begin()->first.first];
  if (sum.is_zero()) return {};
  const auto& [finish, shape] = routines_.finish(first.line, first.spin, sum);
  if (shape.is_zero()) return {};
  tasks::Item item{.kind = StepKind::currents, .size = static_cast<unsigned>(shape.size())};
  for (const Vertex& vertex : vertices) {
    for (const Block& block : vertex.blocks) {
      item.calls.push_back(pool_.call(routines_.vertex(on(vertex, block), block.weight, sum), [&](int k) {
        if (k < 2) return block.sides[k].first;
        return k < 4 ? pool_.momentum(vertex.kinds[k - 2].legs) : pool_.strong_power(block.weight.power);
      }));
    }
  }
  item.last = pool_.call(finish, [&](int k) {
    return k == 0 ? pool_.momentum(first.legs) : pool_.denominator(first.legs, first.line);
  });
  pool_.program().sum_size = std::max(pool_.program().sum_size, sum.size());
  return {pool_.add(std::move(item)), shape};
}

}  // namespace feynjit
