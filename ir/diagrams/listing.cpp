#include "ir/diagrams/listing.h"

#include <algorithm>

namespace feynjit {
namespace {

class Tracer {
 public:
  Tracer(const DiagramGraph& graph, const Model& model)
      : graph_(graph), model_(model), all_(first_legs(static_cast<int>(graph.legs.size()))) {}

  Diagram trace(const Join& join) && {
    add(join);
    std::ranges::sort(diagram_.lines);
    std::ranges::sort(diagram_.junctions);
    return std::move(diagram_);
  }

 private:
  [[nodiscard]] LegSet positions(LegSet legs) const {
    LegSet set = 0;
    for (; legs != 0; legs &= legs - 1) set |= only(graph_.legs[std::countr_zero(legs)].position);
    return set;
  }

  void add(const Join& join) {
    LegSet below = 0, towards_first = 0;
    for (const int branch : join.branches) {
      if (branch == Join::open) continue;
      const Node& node = graph_.nodes[branch];
      const LegSet legs = positions(node.legs);
      below |= legs;
      if (contains(legs, 0)) towards_first = legs;
      if (node.joins.empty()) continue;
      FJ_CHECK(node.joins.size() == 1);
      diagram_.lines.push_back(contains(legs, 0)
                                   ? Diagram::Line{all_ ^ legs, model_.particles[node.particle].anti}
                                   : Diagram::Line{legs, node.particle});
      add(node.joins[0]);
    }
    diagram_.junctions.push_back({towards_first != 0 ? all_ ^ towards_first : below, join.vertex});
  }

  const DiagramGraph& graph_;
  const Model& model_;
  LegSet all_;
  Diagram diagram_;
};

}  // namespace

std::vector<Propagator> Diagram::propagators(const Model& model) const {
  std::vector<Propagator> list;
  for (const Line& line : lines) list.push_back({line.legs, std::abs(model.particles[line.particle].pdg)});
  return list;
}

Diagram single_diagram(const DiagramGraph& graph, const Model& model, const Join& join) {
  return Tracer(graph, model).trace(join);
}

}  // namespace feynjit
