// The directions in which a tuning moves through the knobs.
#pragma once

#include <vector>

#include "kernels/schedules/knobs.h"

namespace feynjit {

/// Where a search stands.
struct Standpoint {
  Schedule asked;
  Schedule chosen;  ///< the same with every `auto` resolved
  Schedule pinned;  ///< what the user has chosen, and no step may change
  std::uint64_t launches = 1;
};

/// Gives the schedules that are one step away.
using Axis = std::vector<Schedule> (*)(const Standpoint&);

/// To each of the other values.
template <auto member, auto... values>
std::vector<Schedule> vary(const Standpoint& from) {
  std::vector<Schedule> found;
  for (const auto value : {values...}) {
    if (from.pinned.*member == Schedule().*member && value != from.chosen.*member)
      found.emplace_back(from.asked).*member = value;
  }
  return found;
}

/// To multiples of `unit`, by factors given in quarters.
template <int LaunchShape::* member, int unit, int... quarters>
std::vector<Schedule> scale(const Standpoint& from) {
  std::vector<Schedule> found;
  for (const int factor : {quarters...}) {
    const int value = from.chosen.shape.*member * factor / 4 / unit * unit;
    if (from.pinned.shape.*member == 0 && value > 0) found.emplace_back(from.asked).shape.*member = value;
  }
  return found;
}

template <int LaunchShape::* member>
constexpr Axis double_or_halve = scale<member, 1, 8, 2>;

/// The shape that suits tables says nothing about straight-line code, nor the other way round.
inline std::vector<Schedule> vary_unrolling(const Standpoint& from) {
  return vary<&Schedule::unroll, Switch::on, Switch::off>({from.pinned, from.chosen, from.pinned});
}

}  // namespace feynjit
