// Tunings in the background. One runs at a time, since two would spoil each other's timings.
#pragma once

#include <thread>

#include "service/server/handle.h"
#include "service/tune/stopwatch.h"
#include "service/tune/tune.h"

namespace feynjit::server {

class TuningRecord {
 public:
  struct Progress {
    tune::Outcome outcome;
    bool is_running = true;
    std::string error;
    double seconds = 0;
  };

  Progress read();

  std::atomic<bool> is_cancelled = false;

 private:
  friend class Tuner;
  void update(const std::function<void(Progress&)>& change);

  std::mutex mutex_;
  Progress progress_;
  Stopwatch stopwatch_;
};

class Tuner {
 public:
  /// The search has a Process of its own, and the handle gets the winner. Throws a Refusal if one is running.
  void start(const std::shared_ptr<Handle>& handle, std::size_t subprocess, tune::TuneOptions options);

 private:
  std::mutex mutex_;
  std::shared_ptr<TuningRecord> latest_;
  std::jthread thread_;
};

}  // namespace feynjit::server
