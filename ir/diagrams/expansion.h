// A subprocess as a polynomial in some inputs: another graph in another model, which the passes lower as any.
#pragma once

#include "ir/diagrams/expand_graph.h"
#include "ir/diagrams/subprocesses.h"

namespace feynjit {

class Expansion {
 public:
  /// `inputs` are exact names. Throws UserError unless the value is a polynomial of at most the second
  /// degree.
  Expansion(const Subprocess& subprocess, const Parameters& parameters, std::vector<std::string> inputs);

  [[nodiscard]] const DiagramGraph& graph() const { return graph_.graph; }
  /// The parameters that go with the graph, at a point of the original model.
  [[nodiscard]] Parameters parameters_at(const Parameters& original) const { return model_.at(original); }
  /// `own` are those of `parameters_at(original)`.
  [[nodiscard]] bool holds_for(const Parameters& original, const Parameters& own) const;
  /// For each output its column, and then the value of its product.
  [[nodiscard]] std::vector<double> columns_and_products(const Parameters& original) const;

 private:
  /// Throws UserError if the inputs can't take any values, or are not all that changes when they do.
  void check_freedom(const Parameters& original) const;

  std::vector<std::string> names_;
  std::vector<int> inputs_;
  ExpandedModel model_;
  ExpandedGraph graph_;
};

}  // namespace feynjit
