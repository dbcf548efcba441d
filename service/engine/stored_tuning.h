// The schedules that `tune` has found, kept in the cache's folder.
#pragma once

#include "kernels/schedules/knobs.h"

namespace feynjit {

/// What a tuning is valid for, as lines of text: the subprocess, the precision and the device.
using TuningSubject = std::string;

/// From the cache's folder. A tuning that can't be read gives a warning, and none.
std::optional<Schedule> find_tuning(const TuningSubject& subject);
/// Throws SystemError if it could not be kept.
void store_tuning(const TuningSubject& subject, const Schedule& schedule);

}  // namespace feynjit
