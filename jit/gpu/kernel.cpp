#include "jit/gpu/kernel.h"

#include "ir/support/error.h"
#include "jit/gpu/compiler.h"
#include "jit/gpu/driver.h"
#include "jit/shared_objects.h"

namespace feynjit::jit::gpu {

Module::Module(const Device& device, const Source& source) : device_(device) {
  static SharedObjects<const Resource> modules;
  const DeviceInfo& info = device.info();
  check_driver(info.vendor, info.architecture);
  const std::string key =
      fmt::format("{} {}", info.index, cache_entry(info.vendor, source, info.architecture));
  module_ = modules.find_or_build(key, [&] {
    const std::string binary = compile(info.vendor, source, info.architecture);
    void* module = nullptr;
    call(device, "load a compiled kernel", &Driver::module_load, &module, binary.data());
    return std::make_shared<const Resource>(device, module, device.driver().module_unload);
  });
}

Kernel::Kernel(Module module, std::string name) : module_(std::move(module)), name_(std::move(name)) {
  const Device& device = module_.device_;
  call(device, "find the kernel " + name_, &Driver::module_function, &function_, module_.module_->get(),
       name_.c_str());
  // Raised once and for all, since threads share the function. It is only a limit, and reserves nothing.
  const int dynamic_bytes = static_cast<int>(device.info().shared_bytes_per_block) - static_shared_bytes();
  call(device, "raise a kernel's shared memory", &Driver::allow_shared_bytes, function_, dynamic_bytes);
}

void Kernel::launch_bytes(const Stream& stream, const LaunchShape& shape, const void* arguments) const {
  const auto& [grid, block, shared_bytes] = shape;
  if (grid.x == 0 || grid.y == 0 || grid.z == 0) return;
  const Device::Scope scope(module_.device_);
  const Driver& driver = module_.device_.driver();
  const int status = driver.launch(function_, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes,
                                   stream.handle(), &arguments, nullptr);
  if (status == 0) return;
  driver.check(status, fmt::format("launch {} with {}x{}x{} blocks of {}x{}x{} threads and {} shared bytes",
                                   name_, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes));
}

int Kernel::blocks_per_multiprocessor(int threads_per_block, std::size_t shared_bytes) const {
  const Device& device = module_.device_;
  if (threads_per_block > max_threads_per_block()) return 0;
  if (shared_bytes + static_shared_bytes() > device.info().shared_bytes_per_block) return 0;
  int blocks = 0;
  call(device, "compute an occupancy", &Driver::occupancy, &blocks, function_, threads_per_block,
       shared_bytes);
  return blocks;
}

int Kernel::max_threads_per_block() const { return attribute(function_max_threads); }

int Kernel::registers() const { return attribute(function_registers); }

int Kernel::local_bytes() const { return attribute(function_local_bytes); }

int Kernel::static_shared_bytes() const { return attribute(function_static_shared_bytes); }

int Kernel::attribute(int which) const {
  int value = 0;
  call(module_.device_, "query a kernel", &Driver::function_attribute, &value, which, function_);
  return value;
}

}  // namespace feynjit::jit::gpu
