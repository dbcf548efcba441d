#include "ir/diagrams/graph.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/algebra/hash.h"

namespace feynjit {
namespace {

std::vector<std::string> list_sub_diagrams(const DiagramGraph& graph, const Model& model, const Node& node) {
  if (node.joins.empty()) return {std::to_string(graph.legs[std::countr_zero(node.legs)].position + 1)};
  std::vector<std::string> list;
  for (const Join& join : node.joins) {
    for (const std::string& text : list_diagrams(graph, model, join)) {
      list.push_back(fmt::format("{}[{}]", model.particles[node.particle].name, text));
    }
  }
  return list;
}

void mark_needed(const DiagramGraph& graph, const Join& join, std::vector<bool>& needed) {
  for (const int branch : join.branches) {
    if (branch == Join::open || needed[branch]) continue;
    needed[branch] = true;
    for (const Join& inner : graph.nodes[branch].joins) mark_needed(graph, inner, needed);
  }
}

}  // namespace

std::uint64_t DiagramGraph::diagrams(const Join& join) const {
  std::uint64_t count = 1;
  for (const int branch : join.branches) {
    if (branch != Join::open) count = saturating_multiply(count, nodes[branch].diagrams);
  }
  return count;
}

std::uint64_t DiagramGraph::diagrams() const {
  std::uint64_t count = 0;
  for (const ClosingTerm& term : terms) count = saturating_add(count, diagrams(term.join));
  return count;
}

std::uint64_t DiagramGraph::fingerprint() const {
  std::vector<std::uint64_t> of_nodes;
  const auto of_join = [&](const Join& join) {
    std::uint64_t product = hash_of(join.vertex, 0) | 1;
    for (const int branch : join.branches) product *= branch == Join::open ? 1 : of_nodes[branch];
    return product;
  };
  for (const Node& node : nodes) {
    std::uint64_t sum = node.joins.empty() ? 1 : 0;
    for (const Join& join : node.joins) sum += of_join(join);
    of_nodes.push_back(sum);
  }
  std::uint64_t sum = 0;
  for (const ClosingTerm& term : terms) sum += of_join(term.join);
  return sum;
}

bool DiagramGraph::has_vertex(const std::vector<bool>& marked) const {
  std::vector<bool> in_node;
  const auto is_in = [&](const Join& join) {
    return marked[join.vertex] || std::ranges::any_of(join.branches, [&](int branch) {
             return branch != Join::open && in_node[branch];
           });
  };
  for (const Node& node : nodes) in_node.push_back(std::ranges::any_of(node.joins, is_in));
  return std::ranges::any_of(terms, is_in, &ClosingTerm::join);
}

LegSet DiagramGraph::incoming_legs() const { return first_legs(legs[1].incoming ? 2 : 1); }

std::vector<std::string> list_diagrams(const DiagramGraph& graph, const Model& model, const Join& join) {
  std::vector<std::vector<std::string>> branches;
  std::vector<std::size_t> sizes;
  for (const int branch : join.branches) {
    if (branch == Join::open) continue;
    sizes.push_back(branches.emplace_back(list_sub_diagrams(graph, model, graph.nodes[branch])).size());
  }
  std::vector<std::string> list;
  for_each_choice(sizes, [&](const std::vector<std::size_t>& choice) {
    std::vector<std::string> parts;
    for (std::size_t k = 0; k < choice.size(); ++k) parts.push_back(branches[k][choice[k]]);
    list.push_back(fmt::format("{}({})", model.vertices[join.vertex].name, fmt::join(parts, ", ")));
  });
  return list;
}

std::string to_text(const Join& join, const Model& model) {
  std::vector<std::string> parts;
  for (const int branch : join.branches)
    parts.push_back(branch == Join::open ? "*" : fmt::format("n{}", branch));
  return fmt::format("{}({})", model.vertices[join.vertex].name, fmt::join(parts, ", "));
}

std::string to_text(const DiagramGraph& graph, const Model& model, const OrderCounter& counter) {
  std::vector<bool> needed(graph.nodes.size());
  for (const ClosingTerm& term : graph.terms) mark_needed(graph, term.join, needed);
  std::string text;
  for (std::size_t id = 0; id < graph.nodes.size(); ++id) {
    if (!needed[id]) continue;
    const Node& node = graph.nodes[id];
    std::vector<int> positions;
    for (const int leg : members(node.legs)) positions.push_back(graph.legs[leg].position + 1);
    text += fmt::format("n{} = {} {{{}}}{}", id, model.particles[node.particle].name,
                        fmt::join(positions, ","), counter.to_text(node.orders));
    if (node.is_off_shell) text += ", off shell";
    text += node.joins.empty() ? ", external\n" : fmt::format(", {} diagrams\n", node.diagrams);
    for (const Join& join : node.joins) text += fmt::format("  + {}\n", to_text(join, model));
  }
  text += fmt::format("amplitude, {} diagrams\n", graph.diagrams());
  for (const ClosingTerm& term : graph.terms) {
    text += fmt::format("  + {}, class {}, {} diagrams\n", to_text(term.join, model), term.order_class,
                        graph.diagrams(term.join));
  }
  return text;
}

}  // namespace feynjit
