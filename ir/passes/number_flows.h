// The colour flows of a subprocess as Les Houches tags, and those that each diagram feeds.
#pragma once

#include <map>
#include <set>

#include "ir/algebra/colour.h"
#include "ir/diagrams/graph.h"
#include "ir/diagrams/numbering.h"

namespace feynjit {

/// Follows colour alone, so it also finds the flows whose amplitudes vanish.
class FlowFinder {
 public:
  /// With `leading`, the terms in 1/N are left out.
  FlowFinder(const DiagramGraph& graph, const Model& model, bool leading);

  /// Adds the flows of the join's diagrams.
  void add_flows(const Join& join, std::set<ColourFlow>& flows);

 private:
  const std::vector<ColourFlow>& node_flows(int id);

  const DiagramGraph& graph_;
  const Model& model_;
  bool leading_;
  std::vector<int> representations_;
  std::map<std::tuple<int, int, int>, ColourSumOfFlows> structures_;
  std::map<int, std::vector<ColourFlow>> node_flows_;
};

/// The colour basis, whatever the parameters and the polarisations.
std::set<ColourFlow> all_flows(const DiagramGraph& graph, const Model& model);

/// By the legs' positions in the card, with tags from 501 in the order in which they come up.
std::vector<ColourTags> colour_tags(const ColourFlow& flow, const std::vector<Leg>& legs, const Model& model);

/// Equal for rows of tags that connect the same legs, whatever the tags' values.
std::vector<std::pair<int, int>> connections(const std::vector<ColourTags>& tags, int incoming);

}  // namespace feynjit
