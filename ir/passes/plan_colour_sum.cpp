#include "ir/passes/plan_colour_sum.h"

#include <algorithm>
#include <numeric>

namespace feynjit {
namespace {

using Permutation = std::vector<int>;
using Triangle = std::vector<std::int64_t>;

Permutation identity(std::size_t size) {
  Permutation permutation(size);
  std::iota(permutation.begin(), permutation.end(), 0);
  return permutation;
}

void swap_legs(Permutation& slots, std::size_t a, std::size_t b) {
  std::swap(slots[2 * a], slots[2 * b]);
  std::swap(slots[2 * a + 1], slots[2 * b + 1]);
}

/// Relabellings of the slots that leave every overlap as it is.
std::vector<Permutation> candidate_symmetries(Representations legs) {
  std::vector<Permutation> candidates;
  Permutation conjugation = identity(2 * legs.size());
  LegSet unpaired = 0;
  for (std::size_t a = 0; a < legs.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (legs[a] == legs[b] && legs[a] != 1)
        swap_legs(candidates.emplace_back(identity(2 * legs.size())), a, b);
    }
    if (legs[a] == 8) std::swap(conjugation[2 * a], conjugation[2 * a + 1]);
    if (legs[a] == 8 || legs[a] == 1) continue;
    const std::vector<int> waiting = members(unpaired);
    const auto partner = std::ranges::find(waiting, -legs[a], [&](int leg) { return legs[leg]; });
    if (partner != waiting.end()) swap_legs(conjugation, a, *partner);
    unpaired ^= only(partner == waiting.end() ? static_cast<int>(a) : *partner);
  }
  if (unpaired == 0) candidates.push_back(conjugation);
  return candidates;
}

/// None unless the relabelling maps the flows onto themselves.
std::optional<Permutation> action_on(const Interner<ColourFlow>& flows, const Permutation& slots,
                                     Representations legs) {
  Permutation images;
  for (const ColourFlow& flow : flows.values()) {
    const std::optional<ColourFlow> image = relabel(flow, slots, legs);
    if (!image || images.emplace_back(flows.find(*image)) < 0) return std::nullopt;
  }
  return images;
}

/// The first flow of each orbit of a group.
std::vector<int> representatives(const std::vector<Permutation>& group) {
  std::vector<int> firsts;
  for (const int flow : group[0]) {
    if (std::ranges::all_of(group, [flow](const Permutation& g) { return g[flow] >= flow; }))
      firsts.push_back(flow);
  }
  return firsts;
}

std::size_t cost(const std::vector<Permutation>& group) {
  const std::size_t orbits = representatives(group).size();
  return group.size() * orbits * (orbits + 3 + 2 * std::countr_zero(group.size()));
}

/// Element g is the product of the generators whose bits g has.
std::vector<Permutation> symmetry_group(const std::vector<ColourFlow>& flows, Representations legs) {
  Interner<ColourFlow> known;
  for (const ColourFlow& flow : flows) known.intern(flow);
  std::vector<Permutation> group = {identity(flows.size())};
  for (const Permutation& slots : candidate_symmetries(legs)) {
    const std::optional<Permutation> action = action_on(known, slots, legs);
    if (!action || group.size() == 1 << max_symmetries) continue;
    std::vector<Permutation> larger = group;
    bool commutes = true;
    for (const Permutation& g : group) {
      Permutation& product = larger.emplace_back();
      for (const int flow : group[0]) {
        product.push_back((*action)[g[flow]]);
        commutes = commutes && product.back() == g[(*action)[flow]];
      }
    }
    if (commutes && cost(larger) < cost(group)) group = std::move(larger);
  }
  return group;
}

/// For each character of the group, the overlaps between the orbits.
std::vector<Triangle> transformed_overlaps(const std::vector<ColourFlow>& flows, Representations legs,
                                           const std::vector<Permutation>& group,
                                           const std::vector<int>& firsts) {
  std::vector<Triangle> triangles(group.size());
  std::vector<std::int64_t> entries(group.size());
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      for (std::size_t g = 0; g < group.size(); ++g)
        entries[g] = overlap(flows[firsts[i]], flows[group[g][firsts[j]]], legs);
      walsh_hadamard(std::span(entries));
      for (std::size_t g = 0; g < group.size(); ++g) triangles[g].push_back(entries[g]);
    }
  }
  return triangles;
}

/// The block spans the classes of the output's products, with zeros for the products that it lacks.
ColourPlan::Block make_block(const Triangle& overlaps, int orbits, const SquaredOrder& output) {
  const int lowest = std::ranges::min(output.products).first;
  const int highest = std::ranges::max(output.products, {}, &std::pair<int, int>::second).second;
  ColourPlan::Block block{.first_row = lowest * orbits, .size = (highest - lowest + 1) * orbits};
  for (int i = 0; i < block.size; ++i) {
    for (int j = 0; j <= i; ++j) {
      const bool wanted =
          std::ranges::count(output.products, std::pair(lowest + j / orbits, lowest + i / orbits)) > 0;
      const std::size_t a = std::max(i % orbits, j % orbits), b = std::min(i % orbits, j % orbits);
      block.triangle.push_back(wanted ? (i == j ? 1 : 2) * overlaps[a * (a + 1) / 2 + b] : 0);
    }
  }
  return block;
}

void rescale(ColourPlan& plan) {
  std::int64_t largest = 1;
  for (const ColourPlan::Block& block : plan.blocks) {
    for (const std::int64_t entry : block.triangle) largest = std::max(largest, std::abs(entry));
  }
  plan.entry_scale =
      Number::ratio(1, static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(largest))));
  plan.factor = plan.factor / plan.entry_scale;
}

}  // namespace

ColourPlan plan_colour_sum(const std::vector<ColourFlow>& flows, Representations legs, int order_classes,
                           const std::vector<SquaredOrder>& outputs) {
  const std::vector<Permutation> group = symmetry_group(flows, legs);
  const std::vector<int> firsts = representatives(group);
  const int size = static_cast<int>(group.size()), orbits = static_cast<int>(firsts.size());
  ColourPlan plan{.symmetries = std::countr_zero(group.size()),
                  .orbits = orbits * order_classes,
                  .orbits_of_a_class = orbits,
                  .row_of_flow = std::vector<int>(flows.size()),
                  .factor = Number::ratio(1, overlap_denominator(legs) * size)};
  for (int g = size - 1; g >= 0; --g) {
    for (int orbit = 0; orbit < orbits; ++orbit)
      plan.row_of_flow[group[g][firsts[orbit]]] = g * plan.orbits + orbit;
  }
  const std::vector<Triangle> overlaps = transformed_overlaps(flows, legs, group, firsts);
  for (int output = 0; std::cmp_less(output, outputs.size()); ++output) {
    for (int g = 0; g < size; ++g) {
      ColourPlan::Block block = make_block(overlaps[g], orbits, outputs[output]);
      block.output = output;
      block.first_row += g * plan.orbits;
      if (std::ranges::any_of(block.triangle, [](std::int64_t e) { return e != 0; }))
        plan.blocks.push_back(std::move(block));
    }
  }
  rescale(plan);
  return plan;
}

}  // namespace feynjit
