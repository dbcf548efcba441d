#include "ir/passes/find_helicities.h"

#include <algorithm>

namespace feynjit {

HelicityChoice find_helicities(const DiagramGraph& graph, const std::vector<Group>& groups,
                               const Parameters& parameters, const SummationOptions& options) {
  HelicityChoice choice{.legs = graph.legs};
  const auto is_massless_fermion = [&](const Leg& leg) {
    return parameters.model().particles[leg.particle].is_fermion() && parameters.mass(leg.particle) == 0;
  };
  if (options.all_helicities || std::ranges::none_of(graph.legs, is_massless_fermion)) return choice;

  const Currents sum = sum_currents(graph, groups, parameters.model(), parameters, options);
  choice.constants = sum.constants;
  for (int leg = 0; std::cmp_less(leg, graph.legs.size()); ++leg) {
    if (std::cmp_equal(sum.states[leg], graph.legs[leg].helicities.size())) continue;
    const auto right = std::ranges::count_if(sum.sectors, [leg](LegSet set) { return contains(set, leg); });
    // A fermion with one chirality keeps its zeros.
    if (right == 0 || right == std::ssize(sum.sectors)) {
      choice.legs[leg].helicities = {right == 0 ? -1 : 1};
    } else {
      choice.chiral |= only(leg);
    }
  }
  choice.sectors.clear();
  for (const LegSet sector : sum.sectors) choice.sectors.insert(sector & choice.chiral);
  return choice;
}

}  // namespace feynjit
