#include "ir/passes/estimate_size.h"

#include <algorithm>
#include <cmath>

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

}  // namespace

SizeEstimate estimate_size(const DiagramGraph& graph, const Model& model, std::uint64_t diagrams_per_group) {
  int octets = 0, triplets = 0;
  double states = 1;
  for (const Leg& leg : graph.legs) {
    const Particle& particle = model.particles[leg.particle];
    octets += particle.colour == 8 ? 1 : 0;
    triplets += std::abs(particle.colour) / 3 * (particle.colour == 8 ? 0 : 1);
    // A line of massless fermions keeps its helicity.
    states *= std::pow(leg.helicities.size(), particle.is_fermion() && !particle.mass ? 0.5 : 1);
  }
  const auto diagrams = static_cast<double>(graph.diagrams());
  const double flows_of_a_diagram = std::pow(2, std::max(0, octets + triplets / 2 - 2));
  SizeEstimate estimate{
      .flows = std::min(count_flows(octets, triplets / 2), 2 * diagrams * flows_of_a_diagram),
      .groups = std::ceil(diagrams / static_cast<double>(diagrams_per_group))};
  const double in_a_group =
      std::min(estimate.flows, flows_of_a_diagram * std::sqrt(diagrams / estimate.groups));
  estimate.bytes = bytes_of_an_amplitude * estimate.flows * states +
                   bytes_of_an_overlap * estimate.flows * estimate.flows +
                   (bytes_of_a_product + states) * estimate.groups * in_a_group;
  auto joins = static_cast<double>(graph.terms.size());
  for (const Node& node : graph.nodes) joins += static_cast<double>(node.joins.size());
  const int lines = triplets / 2;
  estimate.bytes += joins * (bytes_of_a_vertex_state * states +
                             bytes_of_a_quark_pairing * std::tgamma(lines + 1) * std::pow(2, lines));
  return estimate;
}

}  // namespace feynjit
