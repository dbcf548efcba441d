// Splits the diagrams by the products of some inputs, so that each order class has one product.
#pragma once

#include "ir/diagrams/graph.h"
#include "ir/model/expanded_model.h"

namespace feynjit {

struct ExpandedGraph {
  /// Of the expanded model. Its outputs are the terms of the value that don't vanish, by their columns.
  DiagramGraph graph;
  std::vector<InputProduct> products;  ///< of each output
  std::vector<int> zero_vertices;      ///< left out, as their couplings are zero at these parameters
};

/// `parameters` are the expanded model's, and `inputs` have the names. Throws UserError unless the value is a
/// polynomial of at most the second degree.
ExpandedGraph expand_graph(const DiagramGraph& graph, const ExpandedModel& model,
                           const Parameters& parameters, std::span<const std::string> inputs,
                           const ProcessLine& line);

/// Whether all couplings of the vertex are zero.
bool is_zero_vertex(int vertex, const Parameters& parameters);

}  // namespace feynjit
