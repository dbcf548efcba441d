#include "service/engine/by_codes.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/ranges.h>

namespace feynjit {

std::optional<std::vector<int>> places_among(std::span<const int> codes, std::span<const int> particles,
                                             const Model& model) {
  if (codes.size() != particles.size()) return std::nullopt;
  std::vector<int> places(particles.size(), -1);
  for (const bool is_named : {true, false}) {
    for (int place = 0; std::cmp_less(place, codes.size()); ++place) {
      if ((codes[place] != any_massless) != is_named) continue;
      const auto fits = [&](std::size_t leg) {
        const Particle& particle = model.particles[particles[leg]];
        return places[leg] < 0 && (is_named ? particle.pdg == codes[place] : !particle.mass);
      };
      std::size_t leg = 0;
      while (leg < particles.size() && !fits(leg)) ++leg;
      if (leg == particles.size()) return std::nullopt;
      places[leg] = place;
    }
  }
  return places;
}

FoundSubprocess find_by_codes(std::span<const SubprocessInfo> all, const Model& model,
                              std::span<const int> incoming, std::span<const int> outgoing) {
  std::map<std::pair<bool, bool>, std::vector<FoundSubprocess>> by_disorder;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const auto beams = places_among(incoming, all[index].incoming, model);
    const auto others = beams ? places_among(outgoing, all[index].outgoing, model) : std::nullopt;
    if (!beams || !others) continue;
    FoundSubprocess found{index, *beams};
    for (const int place : *others) found.legs.push_back(static_cast<int>(incoming.size()) + place);
    by_disorder[{!std::ranges::is_sorted(*beams), !std::ranges::is_sorted(*others)}].push_back(found);
  }
  const std::string codes = fmt::format("{} > {}", fmt::join(incoming, " "), fmt::join(outgoing, " "));
  if (by_disorder.empty())
    throw UserError({}, "no subprocess has the codes {:.200} in any order; `feynjit info` lists them", codes);
  const std::vector<FoundSubprocess>& best = by_disorder.begin()->second;
  if (best.size() == 1) return best[0];
  throw UserError(
      {}, "{} subprocesses have the codes {}, such as {} and {}, counted from 0; pick one by its number",
      best.size(), codes, best[0].subprocess, best[1].subprocess);
}

}  // namespace feynjit
