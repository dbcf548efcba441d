// From diagrams to currents: the Berends-Giele recursion, in whatever colour flows the vertices give.
#pragma once

#include "ir/passes/list_diagrams.h"
#include "ir/program/currents.h"

namespace feynjit {

struct SummationOptions {
  bool zero_t_channel_widths = false;
  bool all_helicities = false;            ///< a massless fermion is then treated as a massive one
  const DiagramList* channels = nullptr;  ///< if their amplitudes are wanted too
  std::optional<int> gauge_shifted;       ///< the massless boson whose legs are StateRequest::gauge_shifted
  WidthRules widths;
  /// If there are any, they replace the graph's, and each has one state: see StateRequest::is_chosen.
  const std::vector<Leg>* chosen_legs = nullptr;
  bool has_movable_states = false;
  /// In the choice of pivots. That takes more operations, and often less memory.
  bool vertices_cost_alike = false;
  VariedInputs varied;
};

/// Splits each node by colour flow and by the helicities of its massless fermions, and drops the parts that
/// vanish by their structure or by a zero of the parameters. Each closing term becomes a share of a product.
Currents sum_currents(const DiagramGraph& graph, const std::vector<Group>& groups, const Model& model,
                      const Parameters& parameters, const SummationOptions& options);

}  // namespace feynjit
