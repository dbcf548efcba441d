// What the passes will need, known before they start.
#pragma once

#include "ir/diagrams/graph.h"

namespace feynjit {

struct SizeEstimate {
  double flows = 0, groups = 0;
  double bytes = 0;  ///< for planning, and for one thread's evaluation; good to a factor of a few
};

SizeEstimate estimate_size(const DiagramGraph& graph, const Model& model, std::uint64_t diagrams_per_group);

}  // namespace feynjit
