// The machine that a kernel is for. A GPU's sizes follow from its architecture's name, so that a kernel
// compiled for an absent card is the one that the card will ask for.
#pragma once

#include <charconv>
#include <string>

#include "kernels/emit/kernel_shape.h"

namespace feynjit {

constexpr int warp_size = 32;
constexpr std::size_t kib = 1024;

struct Target {
  Dialect dialect = Dialect::cpp;
  std::string gpu_architecture;
  /// Of a CPU. Only its compiler knows them, so no mapping depends on them.
  int vector_bytes = sizeof(double), vector_registers = 16;

  [[nodiscard]] bool is_gpu() const { return dialect != Dialect::cpp; }

  /// 90 for sm_90; 0 for a card that is not NVIDIA's.
  [[nodiscard]] int compute_capability() const {
    const std::string& name = gpu_architecture;
    int capability = 0;
    if (name.starts_with("sm_")) std::from_chars(name.data() + 3, name.data() + name.size(), capability);
    return capability;
  }

  /// Whether doubles run at half the rate of floats, and not at a thirtieth or less.
  [[nodiscard]] bool has_fast_doubles() const {
    const int capability = compute_capability();
    return gpu_architecture.starts_with("gfx9") ||
           (capability >= 60 && capability <= 100 && capability % 10 == 0);
  }

  /// Of a multiprocessor. Each block costs 1 KiB beside what it asks for.
  [[nodiscard]] std::size_t shared_memory() const {
    const int capability = compute_capability();
    if (capability >= 90 && capability < 120) return 228 * kib;
    if (capability == 80 || capability == 87) return 164 * kib;
    return capability > 80 ? 100 * kib : 64 * kib;
  }
};

}  // namespace feynjit
