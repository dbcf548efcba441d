// The engine takes momenta whose legs lie four components apart. Others are copied first.
#pragma once

#include <optional>
#include <vector>

#include "jit/gpu/stream.h"
#include "service/engine/process.h"

namespace feynjit::capi {

class LegOrder {
 public:
  /// Points the events at a copy, if they need one. It is good until the next call.
  void arrange(Events& events, std::size_t leg_stride, std::size_t legs, const Options& options);
  /// Must follow once the work on those events is queued.
  void release(const Events& events) const;

 private:
  struct OnDevice {
    explicit OnDevice(const jit::gpu::Device& card) : device(card), last_use(card) {}

    jit::gpu::Device device;
    jit::gpu::Event last_use;
    jit::gpu::Buffer columns;
  };

  void copy_on_host(Events& events, std::size_t leg_stride, std::size_t legs);
  void copy_on_device(Events& events, std::size_t leg_stride, std::size_t legs);

  std::vector<double> rows_;
  std::optional<OnDevice> card_;
};

}  // namespace feynjit::capi
