// A plan on one card: its kernel, its tables, and the launches for a batch in that card's memory.
#pragma once

#include <list>

#include "kernels/emit/kernel_data.h"
#include "service/engine/gpu_context.h"
#include "service/engine/plan.h"

namespace feynjit {

class GpuCard {
 public:
  GpuCard(const Plan& plan, const jit::Source& source, GpuContext& context, bool uses_graphs);
  /// Waits for the work that reads its tables.
  ~GpuCard();
  GpuCard(const GpuCard&) = delete;
  GpuCard& operator=(const GpuCard&) = delete;

  [[nodiscard]] GpuContext& context() const { return context_; }
  /// The events that the card works on at once.
  [[nodiscard]] std::size_t wave() const { return resident_blocks_ * plan_.shape.block_events; }

  void set_slots(std::span<const double> slots);
  void set_numbering(const NumberingData& numbering);
  /// Queues the job, in pieces if its pages would not fit.
  void enqueue(runtime::Job job, const jit::gpu::Stream& stream);

 private:
  template <class T>
  const T* upload(const std::vector<T>& array, std::vector<jit::gpu::Buffer>& owner);
  void launch(const runtime::Job& job, const jit::gpu::Stream& stream) const;
  void launch_sequence(const runtime::Job& job, const jit::gpu::Stream& stream) const;
  template <class Number>
  void multiply_by_colour_blocks(const runtime::Job& job, const jit::gpu::Stream& stream) const;
  /// Null if it could not be captured.
  const jit::gpu::Graph* graph_for(const runtime::Job& job);

  const Plan& plan_;
  GpuContext& context_;
  jit::gpu::Kernel kernel_;
  std::optional<jit::gpu::Kernel> picks_;
  bool uses_graphs_;
  std::size_t shared_bytes_, resident_blocks_;
  runtime::Tables tables_;
  std::vector<runtime::ColourBlock> colour_blocks_;
  std::vector<jit::gpu::Buffer> arrays_, numbering_;
  jit::gpu::Buffer slots_;
  std::list<std::pair<runtime::Job, jit::gpu::Graph>> graphs_;  // the latest first
};

}  // namespace feynjit
