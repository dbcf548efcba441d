#include "service/net/server/tuner.h"

#include <spdlog/spdlog.h>

#include "service/net/http/refusal.h"

namespace feynjit::server {

TuningRecord::Progress TuningRecord::read() {
  const std::lock_guard lock(mutex_);
  if (progress_.is_running) progress_.seconds = stopwatch_.seconds();
  return progress_;
}

void TuningRecord::note_interest() {
  const std::lock_guard lock(mutex_);
  last_interest_ = stopwatch_.seconds();
}

double TuningRecord::seconds_without_interest() {
  const std::lock_guard lock(mutex_);
  return stopwatch_.seconds() - last_interest_;
}

void TuningRecord::update(const std::function<void(Progress&)>& change) {
  const std::lock_guard lock(mutex_);
  progress_.seconds = stopwatch_.seconds();
  change(progress_);
}

void Tuner::start(const std::shared_ptr<Handle>& handle, std::size_t subprocess, Errand errand,
                  tune::TuneOptions options, double timeout) {
  using Progress = TuningRecord::Progress;
  const std::lock_guard lock(mutex_);
  if (latest_ && latest_->read().is_running)
    throw http::Refusal(http::faults::busy, "another tuning is running; try again");
  const auto record = std::make_shared<TuningRecord>();
  thread_ = std::jthread([=, errand = std::move(errand)](const std::stop_token& stop) mutable {
    Asker asker{[&] {
      if (stop.stop_requested() || record->is_cancelled || handle->is_unloaded)
        throw std::runtime_error("the tuning was stopped");
      if (record->seconds_without_interest() > timeout)
        throw std::runtime_error(
            fmt::format("the tuning was stopped, as nobody had asked about it for {:g} s", timeout));
    }};
    options.on_trial = [&](const tune::Tuning& so_far) {
      record->update([&](Progress& progress) { progress.outcome.tuning = so_far; });
      asker.check_presence();
    };
    Progress result{.is_running = false};
    try {
      // The limits on a kernel hold for the search's first one too.
      const Use use = handle->use(subprocess, {}, asker);
      use.kernel->compile(use.caller);
      result.outcome = tune::tune_subprocess(errand.process, subprocess, options);
      handle->set_schedule(subprocess, errand.process.schedule(subprocess), asker);
    } catch (const std::exception& error) {
      result.outcome = record->read().outcome;
      result.error = error.what();
    }
    spdlog::info("tuning {}: {}", errand.process.subprocesses()[subprocess].name,
                 result.error.empty() ? "done" : result.error);
    result.seconds = record->read().seconds;
    record->update([&](Progress& progress) { progress = result; });
  });
  latest_ = record;
  handle->set_tuning(subprocess, record);
}

}  // namespace feynjit::server
