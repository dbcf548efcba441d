// Numbers the diagrams, and finds the channels among them.
#pragma once

#include "ir/diagrams/listing.h"
#include "ir/passes/group_diagrams.h"

namespace feynjit {

struct DiagramList {
  struct Entry {
    Diagram diagram;
    Join join;  ///< of nodes that hold one sub-diagram each
    std::size_t group = 0;
  };
  /// Sorted by structure, so the order depends on no choice of the compiler's.
  std::vector<Entry> diagrams;
  /// The diagrams of each channel, ascending. They have the same topology, and lines of the same colour, mass
  /// and width. Only diagrams whose largest vertex is as small as any are in one.
  std::vector<std::vector<std::size_t>> channels;
};

/// The graph gains the nodes of single sub-diagrams. Throws UserError if it has over a million diagrams.
DiagramList list_single_diagrams(DiagramGraph& graph, const std::vector<Group>& groups, const Model& model);

std::string to_text(const DiagramList& list);

}  // namespace feynjit
