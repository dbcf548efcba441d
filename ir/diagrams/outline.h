// All that a plan takes from a graph, with numbered blanks for the couplings and the massive particles.
#pragma once

#include "ir/diagrams/graph.h"
#include "ir/model/parameters.h"

namespace feynjit {

struct Outline {
  /// Graphs with the same structure are the same function of the momenta and of what fills the blanks.
  std::vector<int> structure;
  /// What fills them. A particle stands for its antiparticle too.
  std::vector<int> couplings, particles;
  std::vector<int> signs;  ///< of the couplings, where each is first met

  /// With which a plan of this graph computes another of the same structure. It is empty if their values are
  /// equal for all parameters.
  [[nodiscard]] Substitution substitution_to(const Outline& other, const Model& model) const;
  /// A digit for each number in the blanks, which says what parts of it are zero.
  [[nodiscard]] std::string zeros(const Parameters& parameters) const;
};

class Outliner {
 public:
  explicit Outliner(const Model& model);

  [[nodiscard]] Outline outline(const DiagramGraph& graph) const;

 private:
  class Walk;

  const Model& model_;
  /// For each structure, the first with the same text.
  std::vector<int> colours_, lorentz_;
};

/// What a plan sees of a particle, but for the values of its mass and width.
int particle_type(int particle, const Model& model);

}  // namespace feynjit
