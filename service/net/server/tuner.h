// Tunings in the background. One runs at a time, since two would spoil each other's timings.
#pragma once

#include <thread>

#include "service/net/server/handle.h"
#include "service/tools/tune/stopwatch.h"
#include "service/tools/tune/tune.h"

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
  /// The maker has asked about it, and so is still there.
  void note_interest();

  std::atomic<bool> is_cancelled = false;

 private:
  friend class Tuner;
  double seconds_without_interest();
  void update(const std::function<void(Progress&)>& change);

  std::mutex mutex_;
  Progress progress_;
  Stopwatch stopwatch_;
  double last_interest_ = 0;
};

class Tuner {
 public:
  /// The search runs on the errand's Process, and the handle gets the winner. It stops if its maker shows no
  /// interest for `timeout` seconds. Throws a Refusal if one is running.
  void start(const std::shared_ptr<Handle>& handle, std::size_t subprocess, Errand errand,
             tune::TuneOptions options, double timeout);

 private:
  std::mutex mutex_;
  std::shared_ptr<TuningRecord> latest_;
  std::jthread thread_;
};

}  // namespace feynjit::server
