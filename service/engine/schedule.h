// The choices that change a subprocess's speed and not its values, and how a tuning keeps them.
#pragma once

#include "service/engine/options.h"

namespace feynjit {

/// Options says what the members mean. The defaults leave every choice to the cost model.
struct Schedule {
  std::uint64_t diagrams_per_group = 0;
  Fusion fusion = Fusion::automatic;
  Switch unroll = Switch::automatic;
  ColourSum colour_sum = ColourSum::automatic;
  Switch graphs = Switch::automatic;
  LaunchShape shape;

  bool operator==(const Schedule&) const = default;
};

Schedule schedule_of(const Options& options);
Options with_schedule(Options options, const Schedule& schedule);

/// What a tuning is valid for, as lines of text: the subprocess, the precision and the device.
using TuningSubject = std::string;

/// From the cache's folder. A tuning that can't be read gives a warning, and none.
std::optional<Schedule> find_tuning(const TuningSubject& subject);
/// Throws SystemError if it could not be kept.
void store_tuning(const TuningSubject& subject, const Schedule& schedule);

}  // namespace feynjit
