// Finds the fastest schedule of a loaded subprocess.
#pragma once

#include <functional>
#include <memory>

#include "service/engine/process.h"
#include "service/tools/tune/trial.h"

namespace feynjit::tune {

struct TuneOptions {
  double seconds = 0;   ///< for everything, compiling included
  RandomEvents events;  ///< their count is not used
  bool store = true;
  /// Called between trials. It may throw, to interrupt the search.
  std::function<void(const Tuning& so_far)> on_trial;
};

struct Outcome {
  Tuning tuning;
  bool is_stored = false;  ///< never if the time allowed no comparison, so that an earlier tuning stays
};

/// The cache has failed during the search, whose result is still of use.
struct NotStored : SystemError {
  NotStored(const SystemError& cause, const Tuning& result)
      : SystemError(cause), tuning(std::make_shared<const Tuning>(result)) {}
  std::shared_ptr<const Tuning> tuning;
};

/// Gives the subprocess the winner's schedule. The choices that its Options and its card make are pinned.
/// If anything is thrown, it keeps the schedule that it had, and nothing is stored. A cache that cannot
/// take the winner is a SystemError before the search.
Outcome tune_subprocess(Process& process, std::size_t subprocess, const TuneOptions& options);

}  // namespace feynjit::tune
