// Turns the requests for one kernel into batches: small ones are merged, and large ones cut into turns.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

#include "ir/model/parameters.h"
#include "service/net/protocol/arrays.h"
#include "service/net/server/metrics.h"

namespace feynjit::server {

/// It has no thread: a caller that finds the kernel free runs a turn for all who wait.
class Merger {
 public:
  using Evaluate =
      std::function<void(const std::shared_ptr<const Parameters>&, const Events&, const Results&)>;

  /// A turn may always have `least_turn` events. With `gathers`, a turn that would be smaller waits a moment
  /// for the clients of the last one, as a half-empty GPU is no faster than a full one.
  Merger(Evaluate evaluate, std::size_t least_turn, bool gathers, Metrics& metrics)
      : evaluate_(std::move(evaluate)),
        least_turn_(least_turn),
        turn_(least_turn),
        gathers_(gathers),
        metrics_(metrics) {}

  /// Returns when the outputs are filled. The batch must have a status, so that no event can fail a turn.
  /// `between_turns` is called while events of the batch wait, and may throw to give them up.
  void evaluate(const protocol::Batch& batch, const std::shared_ptr<const Parameters>& parameters,
                const std::function<void()>& between_turns);

 private:
  using Clock = std::chrono::steady_clock;
  struct Job;
  struct Part {
    Job* job;
    std::size_t count;
  };

  void gather(std::unique_lock<std::mutex>& lock);
  std::vector<Part> take_turn();
  void run(const std::vector<Part>& parts);
  void finish(Job& job, std::exception_ptr failure);
  void drop_abandoned(Clock::time_point now);
  void lead(std::unique_lock<std::mutex>& lock);

  Evaluate evaluate_;
  std::size_t least_turn_, turn_;
  bool gathers_;
  Metrics& metrics_;

  std::mutex mutex_;
  std::condition_variable has_arrived_;
  std::list<Job*> queue_;
  bool is_running_ = false;
  std::size_t expected_jobs_ = 0;
  Clock::time_point gather_until_;
  std::vector<char> merged_;
};

}  // namespace feynjit::server
