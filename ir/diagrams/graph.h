// All diagrams of a subprocess as one shared graph, which counts them without listing them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/algebra/legs.h"
#include "ir/diagrams/orders.h"

namespace feynjit {

/// Legs are numbered by their properties, so that subprocesses that differ only in flavour or in the order of
/// their beams get the same graph. The incoming ones are first.
struct Leg {
  int particle = 0;  ///< seen as outgoing, as vertices list them
  bool incoming = false;
  std::vector<int> helicities;  ///< never empty
  int position = 0;             ///< in the card and in the events
};

/// A vertex with a sub-diagram on each of its legs, but for one if it makes a node.
struct Join {
  static constexpr int open = -1;
  int vertex = 0;
  std::vector<int> branches;  ///< a node for each of the vertex's legs, or `open`

  auto operator<=>(const Join&) const = default;
};

/// The sum of the sub-diagrams that join the same legs into the same line.
struct Node {
  LegSet legs = 0;
  int particle = 0;  ///< what flows towards the legs
  Orders orders{};
  std::vector<int> helicities;  ///< of a polarised particle that decays; else empty
  std::vector<Join> joins;      ///< none for an external leg
  std::uint64_t diagrams = 1;
  bool is_off_shell = false;  ///< by `$`: the propagator vanishes near its pole
};

/// The diagrams whose central vertex is this one. No diagram is in two terms.
struct ClosingTerm {
  Join join;
  int order_class = 0;
};

struct DiagramGraph {
  std::vector<Leg> legs;
  std::vector<Node> nodes;  ///< each after its branches
  std::vector<ClosingTerm> terms;
  std::vector<int> decays;  ///< a node of each particle that decays, after those of its products
  int order_classes = 0;
  std::vector<SquaredOrder> outputs;

  /// Saturates rather than wraps.
  [[nodiscard]] std::uint64_t diagrams(const Join& join) const;
  [[nodiscard]] std::uint64_t diagrams() const;
  /// A hash of the vertices of each diagram, summed over the diagrams.
  [[nodiscard]] std::uint64_t fingerprint() const;
  /// Whether some diagram has one of the model's vertices that are `marked`.
  [[nodiscard]] bool has_vertex(const std::vector<bool>& marked) const;
  [[nodiscard]] LegSet incoming_legs() const;
};

/// Each diagram of a term as nested text, such as "V_1(1, 3, t[V_1(2, 4)])". Equal diagrams read the same.
std::vector<std::string> list_diagrams(const DiagramGraph& graph, const Model& model, const Join& join);

/// The nodes that the terms need, then the terms. Legs go by their positions, from 1.
std::string to_text(const DiagramGraph& graph, const Model& model, const OrderCounter& counter);
std::string to_text(const Join& join, const Model& model);

}  // namespace feynjit
