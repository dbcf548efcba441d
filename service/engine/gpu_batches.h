// Batches in a card's memory that need more than one kernel. Their events never leave the card.
#pragma once

#include <functional>
#include <span>

#include "kernels/runtime/batch_tools.h"
#include "service/engine/arrays.h"
#include "service/engine/gpu_context.h"

namespace feynjit {

class GpuBatches {
 public:
  using Evaluate = std::function<void(std::size_t subprocess, const Events&, const Results&)>;

  explicit GpuBatches(const GpuContext& card);
  /// Waits for the work that uses its memory.
  ~GpuBatches();
  GpuBatches(const GpuBatches&) = delete;
  GpuBatches& operator=(const GpuBatches&) = delete;

  /// Sorts the events by subprocess, evaluates each run, and puts the results back in the events' order. It
  /// waits for the number of events of each subprocess: without that, every kernel of the card would have to
  /// be compiled, and launched for the whole batch. An event has `components` momenta, and `extents` hold for
  /// all.
  void evaluate_mixed(const std::uint32_t* subprocess_of_event, std::size_t subprocesses,
                      std::size_t components, const Events& events, const Results& results,
                      const Extents& extents, const Evaluate& evaluate);

  /// See Events::forgives_rare_losses. The results have `diagrams` shares, and the channel counts from 0.
  void evaluate_forgiving(const Events& events, Results results, std::size_t diagrams, int first_channel,
                          const std::function<void(const Results&)>& evaluate);

 private:
  /// Gives each subprocess's first place in the order, and then their end.
  std::vector<runtime::Count> sort(runtime::SortJob job, const jit::gpu::Stream& stream) const;
  void finish(const jit::gpu::Stream& stream) const;

  jit::gpu::Device device_;
  jit::gpu::Module module_;
  jit::gpu::Kernel sort_, move_, forgive_;
  jit::gpu::Event last_use_;
  GrowingBuffer sorted_, status_;
  jit::gpu::Buffer losses_;
};

}  // namespace feynjit
