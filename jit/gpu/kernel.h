// Compiled code on a GPU. Copies of a Module or a Kernel share it, and a Kernel keeps its Module loaded.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>

#include "jit/gpu/device.h"
#include "jit/gpu/stream.h"
#include "jit/source.h"

namespace feynjit::jit::gpu {

struct Extent {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

struct LaunchShape {
  Extent grid;
  Extent block;
  /// Dynamic shared memory, up to the device's `shared_bytes_per_block` less the kernel's static use.
  std::size_t shared_bytes = 0;
};

class Module {
 public:
  /// Compiles for the device's architecture, and loads. Equal sources on one device share a module for as
  /// long as anyone holds it, and are compiled once even if two threads ask at once.
  Module(const Device& device, const Source& source);

 private:
  friend class Kernel;

  Device device_;
  std::shared_ptr<const Resource> module_;
};

/// An `extern "C" __global__` function that takes one struct by value.
class Kernel {
 public:
  Kernel(Module module, std::string name);

  /// The arguments are copied before the call returns. An empty grid launches nothing.
  template <class Arguments>
    requires std::is_trivially_copyable_v<Arguments>
  void launch(const Stream& stream, const LaunchShape& shape, const Arguments& arguments) const {
    launch_bytes(stream, shape, &arguments);
  }

  /// How many blocks of this shape a multiprocessor runs at once; 0 if not even one fits.
  [[nodiscard]] int blocks_per_multiprocessor(int threads_per_block, std::size_t shared_bytes = 0) const;
  [[nodiscard]] int max_threads_per_block() const;
  /// For each thread.
  [[nodiscard]] int registers() const;
  /// For each thread: spills, and arrays that stay out of registers.
  [[nodiscard]] int local_bytes() const;
  [[nodiscard]] int static_shared_bytes() const;

 private:
  void launch_bytes(const Stream& stream, const LaunchShape& shape, const void* arguments) const;
  [[nodiscard]] int attribute(int which) const;

  Module module_;
  std::string name_;
  void* function_ = nullptr;
};

}  // namespace feynjit::jit::gpu
