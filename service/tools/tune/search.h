// The search for the fastest schedule, apart from any process or clock.
#pragma once

#include <optional>

#include "service/tools/tune/trial.h"

namespace feynjit::tune {

struct Measurement {
  double rate = 0;
  std::vector<double> values;  ///< of the same events every time
};

/// Where trials are run. UserError and SystemError refuse the schedule at hand.
class Testbed {
 public:
  Testbed() = default;
  Testbed(const Testbed&) = delete;
  Testbed& operator=(const Testbed&) = delete;
  virtual ~Testbed() = default;

  /// Seconds since the search began.
  virtual double now() = 0;
  /// Makes `schedule` the one at hand, for `compile` and `measure`.
  virtual Summary plan(const Schedule& schedule) = 0;
  virtual KernelInfo compile() = 0;
  virtual Measurement measure() = 0;
  /// Told before each trial, and each round of the final comparison.
  virtual void show(const Tuning& /*so_far*/) {}
};

struct SearchOptions {
  double seconds = 0;
  Backend backend = Backend::cpu;
  Precision precision = Precision::fp64;
  Schedule pinned;  ///< the winner keeps every choice that this makes
  Schedule known;   ///< an earlier winner, which is tried first if nothing is pinned
};

/// Untuned `auto` and the pinned schedule are measured whatever the time, and their errors are passed on.
Tuning search(Testbed& testbed, const SearchOptions& options);

}  // namespace feynjit::tune
