// Diagram generation, by recursion over subsets of the legs.
#pragma once

#include "ir/diagrams/chain.h"
#include "ir/diagrams/graph.h"
#include "ir/diagrams/vertex_index.h"

namespace feynjit {

class SearchBudget;

class DiagramGenerator {
 public:
  DiagramGenerator(const Model& model, const VertexIndex& index, OrderCounter counter);

  /// Each diagram is closed at its centroid. So no node has more than half the weight of the legs, and the
  /// larger subsets are never visited.
  [[nodiscard]] DiagramGraph generate(const Chain& chain, SearchBudget& budget) const;
  [[nodiscard]] DiagramGraph generate(const Chain& chain) const;

  [[nodiscard]] const OrderCounter& counter() const { return counter_; }

 private:
  class Level;

  const Model* model_;
  const VertexIndex* index_;
  OrderCounter counter_;
  std::vector<Orders> vertex_orders_;
};

/// MadGraph's helicities of a particle: -1 and 1 for a fermion or a massless vector, and so on.
std::vector<int> all_helicities(const Particle& particle);

}  // namespace feynjit
