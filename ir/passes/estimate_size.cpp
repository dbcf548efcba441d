#include "ir/passes/estimate_size.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace feynjit {
namespace {

// Measured on g g > t t~ with up to five gluons.
constexpr double bytes_of_an_amplitude = 160, bytes_of_an_overlap = 1, bytes_of_a_product = 400;
// On w+ w- > 7z, which has many states, and on four and five lines of identical quarks.
constexpr double bytes_of_a_vertex_state = 0.3, bytes_of_a_quark_pairing = 40;

/// Chains of generators between each pairing of the triplets, or single traces if there are none.
double count_flows(int octets, int triplet_pairs) {
  if (triplet_pairs == 0) return std::tgamma(std::max(octets, 1));
  return triplet_pairs * std::tgamma(octets + triplet_pairs);
}

/// The choices of colour that the parts of a decay chain make independently, multiplied.
struct ColourChoices {
  double flows = 1, flows_of_a_diagram = 1, pairings = 1;
  int lines = 0;

  void add_part(const std::vector<int>& representations) {
    int octets = 0, triplets = 0;
    for (const int colour : representations) {
      octets += colour == 8 ? 1 : 0;
      triplets += colour == 8 ? 0 : std::abs(colour) / 3;
    }
    const int pairs = triplets / 2;
    flows *= count_flows(octets, pairs);
    flows_of_a_diagram *= std::pow(2, std::max(0, octets + pairs - 2));
    pairings *= std::tgamma(pairs + 1);
    lines += pairs;
  }
};

/// The products of a singlet or a triplet are wired among themselves, and the rest sees only their parent.
ColourChoices count_colour_choices(const DiagramGraph& graph, const Model& model) {
  ColourChoices choices;
  std::vector<int> colours;
  for (const Leg& leg : graph.legs) colours.push_back(model.particles[leg.particle].colour);
  for (const int decay : graph.decays) {
    const Node& node = graph.nodes[decay];
    const int parent = model.particles[node.particle].colour;
    if (std::abs(parent) > 3) continue;
    std::vector<int> part = {parent};
    for (const int leg : members(node.legs)) part.push_back(std::exchange(colours[leg], 1));
    colours[std::countr_zero(node.legs)] = parent;
    choices.add_part(part);
    choices.lines -= std::abs(parent) / 3;  // the parent's is counted again
  }
  choices.add_part(colours);
  return choices;
}

}  // namespace

SizeEstimate estimate_size(const DiagramGraph& graph, const Model& model, std::uint64_t diagrams_per_group) {
  const auto [flows, flows_of_a_diagram, pairings, lines] = count_colour_choices(graph, model);
  double states = 1;
  for (const Leg& leg : graph.legs) {
    const Particle& particle = model.particles[leg.particle];
    // A line of massless fermions keeps its helicity.
    states *= std::pow(leg.helicities.size(), particle.is_fermion() && !particle.mass ? 0.5 : 1);
  }
  const auto diagrams = static_cast<double>(graph.diagrams());
  SizeEstimate estimate{.flows = std::min(flows, 2 * diagrams * flows_of_a_diagram),
                        .groups = std::ceil(diagrams / static_cast<double>(diagrams_per_group))};
  const double in_a_group =
      std::min(estimate.flows, flows_of_a_diagram * std::sqrt(diagrams / estimate.groups));
  estimate.bytes = bytes_of_an_amplitude * estimate.flows * states +
                   bytes_of_an_overlap * estimate.flows * estimate.flows +
                   (bytes_of_a_product + states) * estimate.groups * in_a_group;
  auto joins = static_cast<double>(graph.terms.size());
  for (const Node& node : graph.nodes) joins += static_cast<double>(node.joins.size());
  estimate.bytes +=
      joins * (bytes_of_a_vertex_state * states + bytes_of_a_quark_pairing * pairings * std::pow(2, lines));
  return estimate;
}

}  // namespace feynjit
