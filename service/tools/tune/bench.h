// Measures the rate of a subprocess on random events.
#pragma once

#include <memory>
#include <vector>

#include "service/engine/process.h"

namespace feynjit::tune {

/// Momenta, alpha_s and values of one batch, in one block of memory.
struct Batch {
  std::size_t count = 0, width = 0;
  Memory memory = Memory::host;
  std::shared_ptr<void> block;

  [[nodiscard]] std::size_t bytes() const { return count * (width + 2) * sizeof(double); }
  [[nodiscard]] double* momenta() const { return static_cast<double*>(block.get()); }
  [[nodiscard]] double* alpha_s() const { return momenta() + count * width; }
  [[nodiscard]] Events events() const {
    return {.count = count, .momenta = momenta(), .alpha_s = alpha_s(), .memory = memory};
  }
  [[nodiscard]] Results results() const { return {.values = alpha_s() + count}; }
};

class Bench {
 public:
  /// The count of `random` is not used.
  Bench(Process& process, std::size_t subprocess, const RandomEvents& random)
      : process_(process), subprocess_(subprocess), random_(random) {}

  /// Random events where the back end computes, evaluated once so that buffers and caches are warm.
  Batch make_batch(std::size_t count);
  /// One that is large enough to hide the cost of a call.
  Batch choose_batch();
  Batch copy_to_host(const Batch& on_device);

  /// Over whole calls that together last at least `seconds`.
  double events_per_second(const Batch& batch, double seconds);
  /// Of the events with which every chosen batch begins.
  std::vector<double> first_values(const Batch& batch);

 private:
  void evaluate(const Batch& batch) { process_.evaluate(subprocess_, batch.events(), batch.results()); }

  Process& process_;
  std::size_t subprocess_;
  RandomEvents random_;
};

}  // namespace feynjit::tune
