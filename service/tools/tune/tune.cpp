#include "service/tools/tune/tune.h"

#include <cmath>

#include "jit/cache.h"
#include "service/tools/tune/bench.h"
#include "service/tools/tune/search.h"
#include "service/tools/tune/stopwatch.h"

namespace feynjit::tune {
namespace {

class ProcessTestbed final : public Testbed {
 public:
  ProcessTestbed(Process& process, std::size_t subprocess, const TuneOptions& options)
      : process_(process),
        subprocess_(subprocess),
        options_(options),
        bench_(process, subprocess, options.events) {}

  double now() override { return stopwatch_.seconds(); }

  Summary plan(const Schedule& schedule) override {
    process_.set_schedule(subprocess_, schedule);
    return process_.summary(subprocess_);
  }

  KernelInfo compile() override { return process_.compile(subprocess_); }

  /// The best of a few stretches: whatever else runs on the machine can only slow one down.
  Measurement measure() override {
    const Batch batch = bench_.choose_batch();
    const double seconds = std::clamp(options_.seconds / 200, 0.02, 0.5), end = now() + seconds;
    double rate = 0;
    while (rate == 0 || now() < end) rate = std::max(rate, bench_.events_per_second(batch, seconds / 4));
    return {rate, bench_.first_values(batch)};
  }

  void show(const Tuning& so_far) override {
    if (options_.on_trial) options_.on_trial(so_far);
  }

 private:
  Process& process_;
  std::size_t subprocess_;
  const TuneOptions& options_;
  Bench bench_;
  Stopwatch stopwatch_;
};

void store_winner(Process& process, std::size_t subprocess, const Tuning& tuning) {
  try {
    process.store_schedule(subprocess);
  } catch (const SystemError& error) {
    throw NotStored(error, tuning);
  }
}

}  // namespace

Outcome tune_subprocess(Process& process, std::size_t subprocess, const TuneOptions& options) {
  if (!std::isfinite(options.seconds) || options.seconds <= 0)
    throw UserError({}, "the seconds for tuning must be a number above zero, not {}", options.seconds);
  if (options.store) jit::Cache().require_writable();
  const Schedule before = process.schedule(subprocess);
  try {
    const Options& given = process.options();
    ProcessTestbed testbed(process, subprocess, options);
    Outcome outcome{
        search(testbed, {options.seconds, given.backend, given.precision, schedule_of(given), before})};
    const Tuning& tuning = outcome.tuning;
    const bool has_compared = tuning.is_complete || tuning.trials.size() > 1;
    process.set_schedule(subprocess, has_compared ? tuning.trials[tuning.winner].schedule : before);
    outcome.is_stored = options.store && has_compared;
    if (outcome.is_stored) store_winner(process, subprocess, tuning);
    return outcome;
  } catch (...) {
    process.set_schedule(subprocess, before);
    throw;
  }
}

}  // namespace feynjit::tune
