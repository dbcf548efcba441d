// The coordinates along which a search moves.
#pragma once

#include <span>

#include "service/tools/tune/trial.h"

namespace feynjit::tune {

enum class Axis : std::uint8_t {
  tile,
  unroll,
  slices,
  events_per_block,
  threads_per_block,
  colour_sum,
  graphs
};

/// The most promising first.
std::span<const Axis> axes(Backend backend);

/// The schedules that are a step from `from`. There are none if `pinned` makes this choice, or it doesn't
/// apply.
std::vector<Schedule> neighbours(const Trial& from, Axis axis, const Schedule& pinned);

}  // namespace feynjit::tune
