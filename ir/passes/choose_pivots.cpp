#include "ir/passes/choose_pivots.h"

#include <algorithm>
#include <limits>
#include <map>

namespace feynjit {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

struct Pivot {
  bool allowed = true;
  std::vector<std::size_t> terms;  // that could choose it
};

}  // namespace

// Facility location, by dropping: every term starts with its cheapest option, and the pivot whose removal
// saves the most goes, until none saves anything.
std::vector<int> choose_pivots(const std::vector<std::vector<PivotOption>>& terms) {
  std::map<int, Pivot> pivots;
  for (std::size_t term = 0; term < terms.size(); ++term) {
    for (const PivotOption& option : terms[term]) pivots[option.node].terms.push_back(term);
  }
  const auto cheapest = [&](std::size_t term, int without) {
    const auto cost = [&](const PivotOption& o) {
      return pivots[o.node].allowed && o.node != without ? o.rest_cost : never;
    };
    const auto best = std::ranges::min_element(terms[term], {}, cost);
    return std::pair(static_cast<int>(best - terms[term].begin()), cost(*best));
  };
  std::vector<int> chosen(terms.size());
  const auto product_cost = [&](int node) {
    double cost = 0;
    for (const std::size_t term : pivots[node].terms) {
      const PivotOption& option = terms[term][chosen[term]];
      if (option.node == node) cost = std::max(cost, option.product_cost);
    }
    return cost;
  };
  for (;;) {
    for (std::size_t term = 0; term < terms.size(); ++term) chosen[term] = cheapest(term, -1).first;
    std::map<int, double> paid;
    for (const auto& [node, pivot] : pivots) paid[node] = product_cost(node);
    std::pair<double, int> best(0, -1);
    for (const auto& [node, pivot] : pivots) {
      double saving = paid[node];
      std::map<int, double> raised;
      for (const std::size_t term : pivot.terms) {
        if (terms[term][chosen[term]].node != node) continue;
        const auto [other, cost] = cheapest(term, node);
        const PivotOption& option = terms[term][other];
        saving -= cost - terms[term][chosen[term]].rest_cost;
        raised[option.node] = std::max(raised[option.node], option.product_cost - paid[option.node]);
      }
      for (const auto& [other, extra] : raised) saving -= extra;
      if (saving > best.first) best = {saving, node};
    }
    if (best.second < 0) return chosen;
    pivots[best.second].allowed = false;
  }
}

}  // namespace feynjit
