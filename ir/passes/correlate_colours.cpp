#include "ir/passes/correlate_colours.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ir/algebra/overlaps.h"

namespace feynjit {
namespace {

/// An outgoing generator has its anticolour first.
bool is_colour_slot(int slot, Representations legs) {
  return legs[slot / 2] == 8 ? slot % 2 == 1 : legs[slot / 2] > 0;
}

/// Times 2 N. A leg's generator is the sum of those of its slots, and by the Fierz identity two of these
/// exchange like slots, or join unlike ones.
ColourSumOfFlows exchange_gluon(const ColourFlow& flow, int i, int j, Representations legs) {
  Wiring wiring;
  const SlotEnds ends = add_flow(wiring, flow);
  ColourSumOfFlows sum;
  for (int a = 2 * i; a < 2 * i + slot_count(legs[i]); ++a) {
    for (int b = 2 * j; b < 2 * j + slot_count(legs[j]); ++b) {
      const bool are_alike = is_colour_slot(a, legs) == is_colour_slot(b, legs);
      Wiring rewired = wiring;
      SlotEnds moved = ends;
      if (are_alike) {
        std::swap(moved[a], moved[b]);
      } else {
        rewired.glue(ends[a], ends[b]);
        rewired.connect(ends[a], ends[b]);
      }
      const int sign = are_alike ? 1 : -1;
      collect(rewired, moved, legs, sign * colours, sum);
      add_term(sum, {flow, -sign});
    }
  }
  return sum;
}

/// Numbers of flows, with their factors.
using SparseTensor = std::vector<std::pair<int, double>>;

/// The members of the basis, and what each pair of legs makes of them.
class ExchangeMatrices {
 public:
  ExchangeMatrices(const Currents& currents, const std::vector<std::pair<int, int>>& pairs)
      : legs_(currents.representations), members_(currents.flows.size()) {
    for (std::size_t member = 0; member < members_.size(); ++member) {
      const ColourSumOfFlows alone = {{currents.flows[member], 1}};
      members_[member] = numbered(currents.tensors.empty() ? alone : currents.tensors[member]);
    }
    const std::vector<ColourFlow> own = flows_.values();
    for (const auto& [i, j] : pairs) {
      std::vector<SparseTensor> of_flows;
      for (const ColourFlow& flow : own) of_flows.push_back(numbered(exchange_gluon(flow, i, j, legs_)));
      std::vector<SparseTensor>& of_members = images_.emplace_back();
      for (const SparseTensor& member : members_) of_members.push_back(combined(member, of_flows));
    }
    find_overlaps(own);
  }

  /// Times 2 N, and times overlap_denominator.
  [[nodiscard]] double entry(std::size_t pair, std::size_t a, std::size_t b) const {
    double sum = 0;
    for (const auto& [flow, factor] : images_[pair][b]) sum += factor * overlaps_[a][flow];
    return sum;
  }

 private:
  SparseTensor numbered(const ColourSumOfFlows& sum) {
    SparseTensor terms;
    for (const ColourTerm& term : sum)
      terms.emplace_back(flows_.intern(term.flow), term.factor.value().real());
    return terms;
  }

  static SparseTensor combined(const SparseTensor& factors, const std::vector<SparseTensor>& tensors) {
    std::map<int, double> sum;
    for (const auto& [tensor, outer] : factors) {
      for (const auto& [flow, inner] : tensors[tensor]) sum[flow] += outer * inner;
    }
    std::erase_if(sum, [](const auto& term) { return term.second == 0; });
    return {sum.begin(), sum.end()};
  }

  void find_overlaps(const std::vector<ColourFlow>& own) {
    const std::vector<ColourFlow>& all = flows_.values();
    std::vector<SparseTensor> users(own.size());
    for (int member = 0; std::cmp_less(member, members_.size()); ++member) {
      for (const auto& [flow, factor] : members_[member]) users[flow].emplace_back(member, factor);
    }
    overlaps_.assign(members_.size(), std::vector<double>(all.size()));
    Overlaps overlap_of(legs_);
    for (std::size_t flow = 0; flow < own.size(); ++flow) {
      for (std::size_t other = 0; other < all.size(); ++other) {
        const auto overlap = static_cast<double>(overlap_of(own[flow], all[other]));
        for (const auto& [member, factor] : users[flow]) overlaps_[member][other] += factor * overlap;
      }
    }
  }

  Representations legs_;
  Interner<ColourFlow> flows_;  // those of the members first
  std::vector<SparseTensor> members_;
  std::vector<std::vector<SparseTensor>> images_;  // by pair and member
  std::vector<std::vector<double>> overlaps_;      // by member and flow
};

std::vector<std::pair<int, int>> number_coloured_pairs(const Currents& currents, ColourCorrelations& plan) {
  const int legs = static_cast<int>(currents.legs.size());
  std::vector<std::pair<int, int>> pairs;
  plan.pair_of_legs.assign(currents.legs.size() * legs, -1);
  for (int i = 0; i < legs; ++i) {
    for (int j = 0; j < i; ++j) {
      if (currents.representations[i] == 1 || currents.representations[j] == 1) continue;
      const int a = currents.legs[i].position, b = currents.legs[j].position;
      plan.pair_of_legs[a * legs + b] = plan.pair_of_legs[b * legs + a] = static_cast<int>(plan.pairs++);
      pairs.emplace_back(i, j);
    }
  }
  return pairs;
}

void append_weights(const ExchangeMatrices& matrices, std::size_t pair, std::size_t flows,
                    std::vector<double>& weights) {
  for (std::size_t top = 0; top < flows; top += gram_tile) {
    for (std::size_t left = 0; left <= top; left += gram_tile) {
      for (int k = 0; k < gram_tile * gram_tile; ++k) {
        const std::size_t a = top + k / gram_tile, b = left + k % gram_tile;
        weights.push_back(a < flows && b <= a ? (a == b ? 1 : 2) * matrices.entry(pair, a, b) : 0);
      }
    }
  }
}

}  // namespace

ColourCorrelations correlate_colours(const Currents& currents, const ColourPlan& colour) {
  constexpr std::size_t most_weights = std::size_t{1} << 25U;
  const std::size_t flows = currents.flows.size();
  ColourCorrelations plan{.rows = {colour.row_of_flow.begin(), colour.row_of_flow.end()}};
  while (plan.rows.size() % gram_tile != 0) plan.rows.push_back(plan.rows.back());
  for (const auto& [lower, higher] : colour.class_pairs) {
    const auto a = static_cast<unsigned>(lower * colour.orbits_of_a_class),
               b = static_cast<unsigned>(higher * colour.orbits_of_a_class);
    plan.classes.push_back({a, b});
    if (a != b) plan.classes.push_back({b, a});
  }
  const std::vector<std::pair<int, int>> pairs = number_coloured_pairs(currents, plan);
  if (plan.entries() * pairs.size() > most_weights) {
    throw UserError(
        {}, "the colour correlations of {} pairs of legs in {} flows are too large; take fewer coloured legs",
        pairs.size(), flows);
  }
  const ExchangeMatrices matrices(currents, pairs);
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) append_weights(matrices, pair, flows, plan.weights);
  // A power of two keeps the weights exact, and within the range of single precision.
  double largest = 1;
  for (const double weight : plan.weights) largest = std::max(largest, std::abs(weight));
  const double scale = std::ldexp(1., std::ilogb(largest));
  for (double& weight : plan.weights) weight /= scale;
  plan.factor = scale / colour.factor.value().real() /
                static_cast<double>(overlap_denominator(currents.representations) * 2 * colours);
  return plan;
}

std::string to_text(const ColourCorrelations& plan) {
  return fmt::format("colour correlations: {} pairs of legs, from {} products of flows\n", plan.pairs,
                     plan.entries());
}

}  // namespace feynjit
