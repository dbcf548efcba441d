// Measures the rate of a subprocess on random events.
#pragma once

#include <memory>
#include <vector>

#include "service/engine/process.h"
#include "service/engine/result_buffers.h"

namespace feynjit::tune {

/// The inputs and the results of one batch, in one block of memory.
struct Batch {
  std::size_t count = 0;
  ResultLayout layout;
  Memory memory = Memory::host;
  std::shared_ptr<void> block;
  bool has_alpha_s = true;  ///< false for a model without that input

  /// What the per-event outputs need of an event beside its momenta and alpha_s: three random numbers, and a
  /// channel and a helicity, which share a double's room.
  [[nodiscard]] std::size_t choices() const { return layout.outputs.is_numbered() ? 4 : 0; }
  [[nodiscard]] double* momenta() const { return static_cast<double*>(block.get()); }
  [[nodiscard]] double* alpha_s() const { return momenta() + count * 4 * layout.extents.legs; }
  [[nodiscard]] std::size_t bytes() const {
    return count * (4 * layout.extents.legs + 1 + choices()) * sizeof(double) + layout.bytes(count);
  }
  [[nodiscard]] Events events() const;
  [[nodiscard]] Results results() const { return layout.place(alpha_s() + count * (1 + choices()), count); }
};

class Bench {
 public:
  /// The count of `random` is not used.
  Bench(Process& process, std::size_t subprocess, const RandomEvents& random, OutputSet outputs = {});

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
  void draw_choices(const Batch& batch);
  void evaluate(const Batch& batch) { process_.evaluate(subprocess_, batch.events(), batch.results()); }

  Process& process_;
  std::size_t subprocess_;
  RandomEvents random_;
  ResultLayout layout_;
};

}  // namespace feynjit::tune
