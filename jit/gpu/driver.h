// The calls that CUDA's driver API and HIP's runtime have in common, declared here so that no toolkit is
// needed to build. Handles and device addresses are pointers, and enumerations are ints.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jit/gpu/stream.h"
#include "jit/gpu/vendor.h"
#include "jit/shared_library.h"

namespace feynjit::jit::gpu {

// Constants on which the vendors agree.
constexpr int status_out_of_memory = 2;
constexpr int status_no_device = 100;
constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_disable_timing = 2;
constexpr unsigned host_memory_portable = 1;
constexpr int capture_mode_thread_local = 1;
constexpr int function_max_threads = 0;
constexpr int function_static_shared_bytes = 1;
constexpr int function_local_bytes = 3;
constexpr int function_registers = 4;

/// The vendor's numbers for the attributes of a device.
struct DeviceAttributes {
  int multiprocessors;
  int threads_per_multiprocessor;
  int shared_bytes_per_block;
};

/// Each function returns a status, 0 for success.
struct Driver {
  /// Opens and initialises the driver on first use. Throws a SystemError if there is none, or no card.
  static const Driver& of(Vendor vendor);

  /// Throws a SystemError unless `status` is 0. `action` completes "cannot ...".
  void check(int status, std::string_view action) const;

  Vendor vendor;
  DeviceAttributes attributes;

  // What the vendors do in different ways. A context is CUDA's primary context, or in HIP a device's index.
  std::string (*describe)(int status);
  std::string (*architecture)(int device);
  int (*retain_context)(void** context, int device);
  int (*release_context)(int device);
  int (*get_device)(int* index);
  int (*get_context)(void** context);
  int (*set_context)(void* context);
  int (*copy_rows)(Direction direction, void* target, const void* source, const Rows& rows, void* stream);
  int (*allow_shared_bytes)(void* function, int bytes);

  // What differs in name only.
  int (*init)(unsigned flags);
  int (*device_count)(int* count);
  int (*device_get)(int* device, int index);
  int (*device_name)(char* name, int size, int device);
  int (*device_attribute)(int* value, int attribute, int device);

  int (*memory_info)(std::size_t* free, std::size_t* total);
  int (*allocate)(void** memory, std::size_t bytes);
  int (*free)(void* memory);
  int (*allocate_pinned)(void** memory, std::size_t bytes, unsigned flags);
  int (*free_pinned)(void* memory);
  int (*copy_to_device)(void* target, const void* source, std::size_t bytes, void* stream);
  int (*copy_to_host)(void* target, const void* source, std::size_t bytes, void* stream);
  int (*copy_within_device)(void* target, const void* source, std::size_t bytes, void* stream);

  int (*stream_create)(void** stream, unsigned flags);
  int (*stream_destroy)(void* stream);
  int (*stream_synchronise)(void* stream);
  int (*stream_wait)(void* stream, void* event, unsigned flags);
  int (*event_create)(void** event, unsigned flags);
  int (*event_destroy)(void* event);
  int (*event_record)(void* event, void* stream);
  int (*event_synchronise)(void* event);

  int (*module_load)(void** module, const void* image);
  int (*module_unload)(void* module);
  int (*module_function)(void** function, void* module, const char* name);
  int (*function_attribute)(int* value, int attribute, void* function);
  int (*occupancy)(int* blocks, void* function, int threads, std::size_t shared_bytes);
  int (*launch)(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                unsigned block_y, unsigned block_z, unsigned shared_bytes, void* stream,
                const void* const* arguments, void** extra);

  int (*capture_begin)(void* stream, int mode);
  int (*capture_end)(void* stream, void** graph);
  int (*graph_destroy)(void* graph);
  int (*graph_instantiate)(void** executable, void* graph, unsigned long long flags);
  int (*graph_launch)(void* executable, void* stream);
  int (*executable_destroy)(void* executable);
};

/// Calls one of the driver's functions with the device current, and checks its status.
template <class Function, class... Arguments>
void call(const Device& device, std::string_view action, Function Driver::* function,
          Arguments... arguments) {
  const Device::Scope scope(device);
  device.driver().check((device.driver().*function)(arguments...), action);
}

/// Sets the functions that differ in name only.
void bind_common_functions(Driver& driver, const SharedLibrary& library);

/// Bound, but not initialised: they succeed without a card.
const Driver& cuda_driver();
const Driver& hip_driver();

}  // namespace feynjit::jit::gpu
