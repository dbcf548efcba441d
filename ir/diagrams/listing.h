// The diagrams of a graph, one by one.
#pragma once

#include "ir/diagrams/graph.h"
#include "ir/diagrams/numbering.h"

namespace feynjit {

/// One diagram as a tree. Its legs go by their positions in the card.
struct Diagram {
  struct Line {
    LegSet legs = 0;   ///< the side without the first leg
    int particle = 0;  ///< what flows towards those legs

    auto operator<=>(const Line&) const = default;
  };
  struct Junction {
    /// The side of it without the first leg. Its other lines are the largest lines and legs within this set.
    LegSet legs = 0;
    int vertex = 0;

    auto operator<=>(const Junction&) const = default;
  };
  std::vector<Line> lines;          ///< the internal ones, sorted
  std::vector<Junction> junctions;  ///< sorted

  [[nodiscard]] std::vector<Propagator> propagators(const Model& model) const;
  auto operator<=>(const Diagram&) const = default;
};

/// `join` closes a single diagram, as the terms of groups of one do.
Diagram single_diagram(const DiagramGraph& graph, const Model& model, const Join& join);

}  // namespace feynjit
