// What only HIP does its own way. The numbers are those of ROCm 5 and later.
#include <array>
#include <cstdint>

#include <fmt/core.h>

#include "jit/gpu/driver.h"
#include "jit/gpu/libraries.h"

namespace feynjit::jit::gpu {
namespace {

/// ROCm 5's hipDeviceProp_t, which later versions keep under the function's unversioned name.
struct alignas(8) Properties {
  std::array<char, 396> before;
  std::array<char, 256> architecture;
  std::array<char, 140> after;
};

struct {
  const char* (*error_text)(int status);
  int (*properties)(Properties* properties, int device);
  int (*set_device)(int device);
  int (*copy)(void* target, std::size_t target_pitch, const void* source, std::size_t source_pitch,
              std::size_t row_bytes, std::size_t rows, int kind, void* stream);
} hip;

std::string describe_hip_status(int status) {
  return fmt::format("{} (error {})", hip.error_text(status), status);
}

/// Without its modes ("gfx90a:sramecc+:xnack-"): code built for none of them runs in each.
std::string hip_architecture(int device) {
  Properties properties{};
  hip_driver().check(hip.properties(&properties, device), "query a device");
  const std::string name = properties.architecture.data();
  return name.substr(0, name.find(':'));
}

int context_of(void** context, int device) {
  *context = reinterpret_cast<void*>(std::intptr_t{device});
  return 0;
}

int get_context(void** context) {
  int device = 0;
  const int status = hip_driver().get_device(&device);
  context_of(context, device);
  return status;
}

int set_context(void* context) {
  return hip.set_device(static_cast<int>(reinterpret_cast<std::intptr_t>(context)));
}

int hip_copy_rows(Direction direction, void* target, const void* source, const Rows& rows, void* stream) {
  // hipMemcpyKind lists the directions in the same order, from 1.
  const int kind = static_cast<int>(direction) + 1;
  return hip.copy(target, rows.target_pitch, source, rows.source_pitch, rows.bytes, rows.count, kind, stream);
}

Driver open_hip_driver() {
  const SharedLibrary library = open_toolkit_library(
      Vendor::hip, {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so"},
      "the HIP runtime");
  Driver driver{
      .vendor = Vendor::hip,
      .attributes = {.multiprocessors = 63, .threads_per_multiprocessor = 57, .shared_bytes_per_block = 74},
      .describe = describe_hip_status,
      .architecture = hip_architecture,
      .retain_context = context_of,
      .release_context = [](int) { return 0; },
      .get_context = get_context,
      .set_context = set_context,
      .copy_rows = hip_copy_rows,
      // A block may use all of it without asking.
      .allow_shared_bytes = [](void*, int) { return 0; }};
  bind_common_functions(driver, library);
  library.bind(hip.error_text, "hipGetErrorString");
  library.bind(hip.properties, "hipGetDeviceProperties");
  library.bind(driver.get_device, "hipGetDevice");
  library.bind(hip.set_device, "hipSetDevice");
  library.bind(hip.copy, "hipMemcpy2DAsync");
  return driver;
}

}  // namespace

const Driver& hip_driver() {
  static const Driver driver = open_hip_driver();
  return driver;
}

}  // namespace feynjit::jit::gpu
