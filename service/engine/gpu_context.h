// What the subprocesses of a process share on one card: streams, and memory that grows to a cap and is
// reused.
#pragma once

#include <array>
#include <optional>

#include "jit/gpu/blas.h"
#include "jit/gpu/kernel.h"
#include "service/engine/options.h"

namespace feynjit {

jit::gpu::Vendor vendor_of(Backend backend);

/// A buffer that is replaced by a larger one when needed, and loses its content then.
class GrowingBuffer {
 public:
  enum class Kind : std::uint8_t { on_device, pinned };

  explicit GrowingBuffer(Kind kind = Kind::on_device) : kind_(kind) {}

  /// Waits for `last_use` before it frees the old memory.
  std::byte* reserve(const jit::gpu::Device& device, std::size_t bytes, const jit::gpu::Event& last_use);

 private:
  Kind kind_;
  jit::gpu::Buffer buffer_;
};

class GpuBatches;

struct GpuContext {
  /// One of the pieces of a host batch that are on their way at once.
  struct Transfer {
    explicit Transfer(const jit::gpu::Device& device) : stream(device), done(device) {}

    jit::gpu::Stream stream;
    jit::gpu::Event done;
    GrowingBuffer on_device, results{GrowingBuffer::Kind::pinned};
  };

  explicit GpuContext(const jit::gpu::Device& card);
  /// Work on a caller's stream may still be using the memory.
  ~GpuContext();
  GpuContext(const GpuContext&) = delete;
  GpuContext& operator=(const GpuContext&) = delete;

  /// Made at first use.
  GpuBatches& batches();

  jit::gpu::Device device;
  jit::gpu::Stream default_stream;
  /// Recorded after every evaluation. The next one waits for it, on whatever stream, as they share memory.
  jit::gpu::Event last_work;
  GrowingBuffer scratch;
  std::size_t scratch_limit;
  std::array<Transfer, 3> transfers;
  std::optional<jit::gpu::Blas> blas;

 private:
  std::unique_ptr<GpuBatches> batches_;
};

/// Options::devices, with a number for `current_card`.
std::vector<int> resolve_devices(const Options& options);

/// The cards of Options::devices. Throws if there is no driver or no such card.
std::vector<std::unique_ptr<GpuContext>> open_cards(const Options& options);

/// Of the first of Options::devices, or Options::gpu_arch if that card is not of this architecture.
std::string name_of_card(const Options& options);

/// That of the first of Options::devices, or the usual one of the vendor where there is no card.
std::string architecture_at_hand(const Options& options);

}  // namespace feynjit
