#include "ir/passes/prune_currents.h"

#include <algorithm>

namespace feynjit {

void prune_currents(Currents& currents) {
  std::vector<Current> kept;
  std::vector<int> new_numbers(currents.currents.size(), -1);
  const auto keep = [&](const auto& self, int& id) -> void {
    if (new_numbers[id] < 0) {
      Current current = std::move(currents.currents[id]);
      for (Term& term : current.terms) {
        for (int& operand : term.operands) self(self, operand);
      }
      new_numbers[id] = static_cast<int>(kept.size());
      kept.push_back(std::move(current));
    }
    id = new_numbers[id];
  };
  const auto keep_sides = [&](std::vector<Product>& products) {
    for (Product& product : products) {
      keep(keep, product.pivot);
      keep(keep, product.rest);
    }
  };
  Interner<LegSet> sectors;
  for (std::vector<Amplitude>& group : currents.groups) {
    for (Amplitude& amplitude : group) {
      keep_sides(amplitude.products);
      amplitude.sector = sectors.intern(currents.sectors[amplitude.sector]);
    }
  }
  for (auto& channel : currents.channels) std::ranges::for_each(channel, keep_sides);
  currents.currents = std::move(kept);
  currents.sectors = sectors.values();
}

}  // namespace feynjit
