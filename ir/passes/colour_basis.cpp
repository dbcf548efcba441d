#include "ir/passes/colour_basis.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "ir/algebra/memo.h"
#include "ir/algebra/overlaps.h"

namespace feynjit {

Permutation identity(std::size_t size) {
  Permutation permutation(size);
  std::iota(permutation.begin(), permutation.end(), 0);
  return permutation;
}

void swap_legs(Permutation& slots, std::size_t a, std::size_t b) {
  std::swap(slots[2 * a], slots[2 * b]);
  std::swap(slots[2 * a + 1], slots[2 * b + 1]);
}

namespace {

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

}  // namespace

ColourBasis::ColourBasis(const std::vector<ColourFlow>& flows, const std::vector<ColourSumOfFlows>& tensors,
                         Representations legs)
    : tensors_(tensors), legs_(legs) {
  for (const ColourFlow& flow : flows) flows_.intern(flow);
  for (const Permutation& slots : candidate_symmetries(legs)) {
    if (std::optional<Permutation> action = action_of(slots)) swaps_.push_back(std::move(*action));
  }
  for (const ColourSumOfFlows& tensor : tensors) {
    for (const ColourTerm& term : tensor) scale_ = std::lcm(scale_, term.factor.denominator());
  }
  fill_matrix();
}

std::optional<Permutation> ColourBasis::action_of(const Permutation& slots) const {
  Permutation images;
  for (const ColourFlow& flow : flows_.values()) {
    const std::optional<ColourFlow> image = relabel(flow, slots, legs_);
    if (!image || images.emplace_back(flows_.find(*image)) < 0) return std::nullopt;
  }
  for (std::size_t member = 0; member < tensors_.size(); ++member) {
    const ColourSumOfFlows& target = tensors_[images[member]];
    if (tensors_[member].size() != target.size()) return std::nullopt;
    for (const ColourTerm& term : tensors_[member]) {
      const std::optional<ColourFlow> image = relabel(term.flow, slots, legs_);
      if (!image) return std::nullopt;
      const auto found = std::ranges::lower_bound(target, *image, {}, &ColourTerm::flow);
      if (found == target.end() || found->flow != *image || found->factor != term.factor) return std::nullopt;
    }
  }
  return images;
}

std::vector<std::int64_t> ColourBasis::overlaps_with(int member) const {
  const auto whole = [this](const ColourTerm& term) { return (term.factor * scale_).numerator(); };
  std::map<ColourFlow, std::int64_t> with_flows;
  Overlaps overlaps(legs_);
  std::vector<std::int64_t> row;
  for (const ColourSumOfFlows& other : tensors_) {
    std::int64_t& sum = row.emplace_back();
    for (const ColourTerm& term : other) {
      sum += whole(term) * memoised(with_flows, term.flow, [&] {
               std::int64_t part = 0;
               for (const ColourTerm& own : tensors_[member])
                 part += whole(own) * overlaps(own.flow, term.flow);
               return part;
             });
    }
  }
  return row;
}

// Tensors have many terms, so a row is worked out only if no swap makes it from another.
void ColourBasis::fill_matrix() {
  matrix_.resize(tensors_.size());
  for (int first = 0; std::cmp_less(first, matrix_.size()); ++first) {
    if (!matrix_[first].empty()) continue;
    matrix_[first] = overlaps_with(first);
    for (std::vector<int> pending = {first}; !pending.empty();) {
      const int known = pending.back();
      pending.pop_back();
      for (const Permutation& swap : swaps_) {
        std::vector<std::int64_t>& row = matrix_[swap[known]];
        if (!row.empty()) continue;
        row.resize(size());
        for (std::size_t k = 0; k < size(); ++k) row[swap[k]] = matrix_[known][k];
        pending.push_back(swap[known]);
      }
    }
  }
}

std::int64_t ColourBasis::overlap(int a, int b) const {
  return matrix_.empty() ? feynjit::overlap(flows_[a], flows_[b], legs_) : matrix_[a][b];
}

}  // namespace feynjit
