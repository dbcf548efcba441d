// Cuts the amplitude into groups of diagrams.
#pragma once

#include "ir/diagrams/graph.h"

namespace feynjit {

struct Group {
  std::vector<ClosingTerm> terms;
  std::uint64_t diagrams = 0;
};

/// Groups of at most `limit` diagrams each, which partition the graph's diagrams exactly. Each adds to few
/// colour flows. A term is split only if it alone exceeds the limit; the graph then gains nodes that hold
/// part of another's sum.
std::vector<Group> group_diagrams(DiagramGraph& graph, std::uint64_t limit);

/// A group for each diagram of these groups, in their order.
std::vector<Group> single_diagrams(DiagramGraph& graph, const std::vector<Group>& groups);

/// Lists the diagrams of each group, or its terms if there are many.
std::string to_text(const std::vector<Group>& groups, const DiagramGraph& graph, const Model& model);

}  // namespace feynjit
