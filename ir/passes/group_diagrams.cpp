#include "ir/passes/group_diagrams.h"

#include <algorithm>
#include <map>
#include <utility>

namespace feynjit {
namespace {

class Splitter {
 public:
  explicit Splitter(DiagramGraph& graph) : graph_(graph) {}

  /// Joins of at most `limit` diagrams each, which add up to `join`.
  std::vector<Join> split(const Join& join, std::uint64_t limit) {
    const std::uint64_t total = graph_.diagrams(join);
    if (total <= limit) return {join};
    const auto size = [this](int branch) { return branch == Join::open ? 0 : graph_.nodes[branch].diagrams; };
    const auto largest = std::ranges::max_element(join.branches, {}, size) - join.branches.begin();
    const std::uint64_t others = total / size(join.branches[largest]);
    std::vector<Join> pieces;
    for (const int part : split_node(join.branches[largest], std::max<std::uint64_t>(1, limit / others))) {
      Join piece = join;
      piece.branches[largest] = part;
      std::ranges::move(split(piece, limit), std::back_inserter(pieces));
    }
    return pieces;
  }

 private:
  std::vector<int> split_node(int node, std::uint64_t limit) {
    if (const auto known = splits_.find({node, limit}); known != splits_.end()) return known->second;
    Node part = graph_.nodes[node];
    const std::vector<Join> joins = std::exchange(part.joins, {});
    part.diagrams = 0;
    std::vector<int> parts;
    const auto finish_part = [&] {
      const auto [entry, fresh] = parts_.try_emplace(part.joins, graph_.nodes.size());
      if (fresh) graph_.nodes.push_back(part);
      parts.push_back(entry->second);
      part.joins.clear();
      part.diagrams = 0;
    };
    for (const Join& join : joins) {
      for (Join& piece : split(join, limit)) {
        const std::uint64_t count = graph_.diagrams(piece);
        if (part.diagrams + count > limit) finish_part();
        part.diagrams += count;
        part.joins.push_back(std::move(piece));
      }
    }
    finish_part();
    return splits_[{node, limit}] = parts;
  }

  DiagramGraph& graph_;
  std::map<std::pair<int, std::uint64_t>, std::vector<int>> splits_;
  std::map<std::vector<Join>, int> parts_;
};

/// The terms that have the same node as their largest branch. That becomes their pivot, so they share their
/// products, and the colour flows in which its legs are neighbours.
struct Family {
  LegSet legs = 0;
  std::uint64_t diagrams = 0;
  std::vector<ClosingTerm> terms = {};
};

/// Of branches with equally many legs, a term takes the one that the most terms could.
std::vector<Family> families_of(const DiagramGraph& graph) {
  const auto legs_of = [&](int node) { return std::popcount(graph.nodes[node].legs); };
  std::vector<int> uses(graph.nodes.size());
  for (const ClosingTerm& term : graph.terms) {
    for (const int branch : term.join.branches) ++uses[branch];
  }
  std::map<int, Family> by_node;
  for (const ClosingTerm& term : graph.terms) {
    const int largest = std::ranges::max(
        term.join.branches, {}, [&](int node) { return std::tuple(legs_of(node), uses[node], node); });
    Family& family = by_node.try_emplace(largest, Family{graph.nodes[largest].legs}).first->second;
    family.diagrams += graph.diagrams(term.join);
    family.terms.push_back(term);
  }
  std::vector<Family> families;
  for (auto& [node, family] : by_node) {
    // Where a family must be cut, the terms that stay together have their next largest branch in common too.
    std::ranges::stable_sort(family.terms, {}, [&](const ClosingTerm& term) {
      std::vector<std::pair<int, int>> branches;
      for (const int branch : term.join.branches) branches.emplace_back(-legs_of(branch), branch);
      std::ranges::sort(branches);
      return branches;
    });
    families.push_back(std::move(family));
  }
  return families;
}

/// Continues the last group.
void append_runs(const std::vector<ClosingTerm>& terms, std::uint64_t limit, Splitter& splitter,
                 const DiagramGraph& graph, std::vector<Group>& groups) {
  for (const ClosingTerm& term : terms) {
    for (Join& piece : splitter.split(term.join, limit)) {
      const std::uint64_t count = graph.diagrams(piece);
      if (count > limit - groups.back().diagrams) groups.emplace_back();
      groups.back().diagrams += count;
      groups.back().terms.push_back({std::move(piece), term.order_class});
    }
  }
}

}  // namespace

std::vector<Group> single_diagrams(DiagramGraph& graph, const std::vector<Group>& groups) {
  Splitter splitter(graph);
  std::vector<Group> singles(1);
  for (const Group& group : groups) append_runs(group.terms, 1, splitter, graph, singles);
  return singles;
}

// A group goes on with the family that fits and differs in the fewest legs from its last.
std::vector<Group> group_diagrams(DiagramGraph& graph, std::uint64_t limit) {
  FJ_CHECK(limit > 0);
  if (graph.diagrams() <= limit) return {{graph.terms, graph.diagrams()}};
  Splitter splitter(graph);
  std::vector<Group> groups(1);
  LegSet last = 0;
  for (std::vector<Family> left = families_of(graph); !left.empty();) {
    const std::uint64_t room = limit - groups.back().diagrams;
    const auto next = std::ranges::min_element(left, {}, [&](const Family& family) {
      return std::tuple(family.diagrams > room, std::popcount(family.legs ^ last), ~family.diagrams);
    });
    if (next->diagrams > room && next->diagrams <= limit) groups.emplace_back();
    append_runs(next->terms, limit, splitter, graph, groups);
    last = next->legs;
    left.erase(next);
  }
  return groups;
}

std::string to_text(const std::vector<Group>& groups, const DiagramGraph& graph, const Model& model) {
  constexpr std::uint64_t most_listed = 2000;
  const bool lists = graph.diagrams() <= most_listed;
  std::string text;
  for (std::size_t number = 0; number < groups.size(); ++number) {
    text += fmt::format("group {}, {} diagrams\n", number + 1, groups[number].diagrams);
    for (const ClosingTerm& term : groups[number].terms) {
      text += fmt::format("  + {}, {} diagrams\n", to_text(term.join, model), graph.diagrams(term.join));
      if (!lists) continue;
      for (const std::string& diagram : list_diagrams(graph, model, term.join))
        text += "      " + diagram + "\n";
    }
  }
  return text;
}

}  // namespace feynjit
