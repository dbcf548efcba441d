// A GPU and its memory, for either vendor.
//
// Every call in jit/gpu makes its device current by itself and then restores what the calling thread had, so
// any thread may call, and the host program's own GPU code is undisturbed. Failures are SystemErrors.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "jit/gpu/vendor.h"

namespace feynjit::jit::gpu {

struct Driver;

struct DeviceInfo {
  Vendor vendor = Vendor::cuda;
  int index = 0;
  std::string name;
  /// As `compile` takes it: "sm_90", "gfx90a".
  std::string architecture;
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  /// The most that one block can ask for.
  std::size_t shared_bytes_per_block = 0;
};

/// 0 also where there is no driver. Opening a Device tells why.
int device_count(Vendor vendor);

/// The index that the calling thread has chosen, as with cudaSetDevice or hipSetDevice, or else 0. No driver
/// or no card is a SystemError.
int current_device(Vendor vendor);

/// A handle that is cheap to copy. In CUDA it holds the primary context, which the runtime API uses too.
class Device {
 public:
  /// No driver or no card is a SystemError, and an index out of range a UserError.
  Device(Vendor vendor, int index);

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] std::size_t free_bytes() const;

  /// Makes a device current on this thread, and restores the caller's at the end of the scope.
  class Scope {
   public:
    explicit Scope(const Device& device) noexcept;
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    const Driver& driver_;
    void* previous_ = nullptr;
    bool switched_ = false;
  };

  /// For the rest of jit/gpu.
  [[nodiscard]] const Driver& driver() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Owns one of the driver's objects, and keeps its device alive.
class Resource {
 public:
  using Destroy = int (*)(void*);

  Resource() = default;
  /// Without `destroy`, the object is borrowed.
  Resource(const Device& device, void* handle, Destroy destroy);

  [[nodiscard]] void* get() const { return handle_.get(); }

 private:
  std::shared_ptr<void> handle_;
};

/// Uninitialised memory, aligned to 256 bytes or more. Copies share it, and the last one frees it.
class Buffer {
 public:
  Buffer() = default;

  static Buffer on_device(const Device& device, std::size_t bytes);
  /// Page-locked host memory: only copies from and to this kind overlap with other work.
  static Buffer pinned(const Device& device, std::size_t bytes);

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(memory_.get());
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  Buffer(Resource memory, std::size_t bytes) : memory_(std::move(memory)), bytes_(bytes) {}

  Resource memory_;
  std::size_t bytes_ = 0;
};

}  // namespace feynjit::jit::gpu
