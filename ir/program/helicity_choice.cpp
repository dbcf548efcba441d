#include "ir/program/helicity_choice.h"

#include <algorithm>

#include <fmt/format.h>

namespace feynjit {

std::vector<unsigned char> HelicityChoice::states(std::span<const int> helicities) const {
  std::vector<unsigned char> numbers;
  LegSet right_handed = 0;
  for (const Leg& leg : legs) {
    const auto found = std::ranges::find(leg.helicities, helicities[leg.position]);
    if (found == leg.helicities.end()) break;
    if (*found > 0) right_handed |= only(static_cast<int>(numbers.size()));
    numbers.push_back(found - leg.helicities.begin() + 1);
  }
  if (numbers.size() < legs.size() || !sectors.contains(right_handed & chiral))
    numbers.assign(legs.size(), 0);
  return numbers;
}

std::string to_text(const HelicityChoice& choice) {
  std::string text;
  for (const Leg& leg : choice.legs)
    text += fmt::format("particle {}: one of the helicities {}\n", leg.position + 1,
                        fmt::join(leg.helicities, " "));
  return text + fmt::format("{} sectors don't vanish\n", choice.sectors.size());
}

}  // namespace feynjit
