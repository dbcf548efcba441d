// Our own numbering of a subprocess, and how any numbering maps onto what the compiler knows.
#pragma once

#include "ir/algebra/colour.h"
#include "ir/passes/list_diagrams.h"

namespace feynjit {

/// Each list goes by the numbering's numbers, less one.
struct MatchedNumbering {
  Numbering numbering;
  std::vector<ColourFlow> flows;
  /// For each diagram: an index into DiagramList::channels, or -1.
  std::vector<int> channels;
};

/// Helicities count up from the lowest, the last leg fastest. Flows are sorted by their tags.
MatchedNumbering own_numbering(const DiagramGraph& graph, const DiagramList& list, const Model& model);

/// The helicities of that alone, which need no list of the diagrams.
MatchedNumbering own_helicities(const DiagramGraph& graph);

/// Throws UserError unless it has just the subprocess's helicities, flows and channels.
MatchedNumbering match_numbering(Numbering numbering, const DiagramGraph& graph, const DiagramList& list,
                                 const Model& model);

}  // namespace feynjit
