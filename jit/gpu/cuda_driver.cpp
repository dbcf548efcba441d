// What only CUDA does its own way.
#include <fmt/core.h>

#include "jit/gpu/driver.h"
#include "jit/shared_library.h"

namespace feynjit::jit::gpu {
namespace {

constexpr int attribute_capability_major = 75;
constexpr int attribute_capability_minor = 76;
constexpr int function_max_dynamic_shared_bytes = 8;

/// One end of a CUDA_MEMCPY2D.
struct CopyEnd {
  std::size_t x = 0;
  std::size_t y = 0;
  int memory_type = 0;
  const void* host = nullptr;
  const void* device = nullptr;
  void* array = nullptr;
  std::size_t pitch = 0;
};

/// CUDA_MEMCPY2D.
struct Copy {
  CopyEnd source;
  CopyEnd target;
  std::size_t row_bytes;
  std::size_t rows;
};

struct {
  int (*error_text)(int status, const char** text);
  int (*context_device)(int* device);
  int (*copy)(const Copy* copy, void* stream);
  int (*set_function_attribute)(void* function, int attribute, int value);
} cuda;

std::string describe_cuda_status(int status) {
  const char* text = nullptr;
  cuda.error_text(status, &text);
  return fmt::format("{} (error {})", text != nullptr ? text : "unknown error", status);
}

std::string cuda_architecture(int device) {
  const Driver& driver = cuda_driver();
  int major = 0;
  int minor = 0;
  driver.check(driver.device_attribute(&major, attribute_capability_major, device), "query a device");
  driver.check(driver.device_attribute(&minor, attribute_capability_minor, device), "query a device");
  return fmt::format("sm_{}{}", major, minor);
}

/// A thread without a context has not chosen, and the runtime API would take the first.
int get_device(int* index) {
  *index = 0;
  void* context = nullptr;
  const int status = cuda_driver().get_context(&context);
  return status != 0 || context == nullptr ? status : cuda.context_device(index);
}

CopyEnd copy_end(const void* memory, bool on_host, std::size_t pitch) {
  return on_host ? CopyEnd{.memory_type = 1, .host = memory, .pitch = pitch}
                 : CopyEnd{.memory_type = 2, .device = memory, .pitch = pitch};
}

int cuda_copy_rows(Direction direction, void* target, const void* source, const Rows& rows, void* stream) {
  const Copy copy{copy_end(source, direction == Direction::to_device, rows.source_pitch),
                  copy_end(target, direction == Direction::to_host, rows.target_pitch), rows.bytes,
                  rows.count};
  return cuda.copy(&copy, stream);
}

int allow_shared_bytes(void* function, int bytes) {
  return cuda.set_function_attribute(function, function_max_dynamic_shared_bytes, bytes);
}

Driver open_cuda_driver() {
  const SharedLibrary library(
      {"libcuda.so.1"}, "the CUDA back end needs NVIDIA's driver; install it, or choose another back end");
  Driver driver{
      .vendor = Vendor::cuda,
      .attributes = {.multiprocessors = 16, .threads_per_multiprocessor = 39, .shared_bytes_per_block = 97},
      .describe = describe_cuda_status,
      .architecture = cuda_architecture,
      .get_device = get_device,
      .copy_rows = cuda_copy_rows,
      .allow_shared_bytes = allow_shared_bytes};
  bind_common_functions(driver, library);
  library.bind(driver.retain_context, "cuDevicePrimaryCtxRetain");
  library.bind(driver.release_context, "cuDevicePrimaryCtxRelease_v2");
  library.bind(driver.get_context, "cuCtxGetCurrent");
  library.bind(driver.set_context, "cuCtxSetCurrent");
  library.bind(cuda.error_text, "cuGetErrorString");
  library.bind(cuda.context_device, "cuCtxGetDevice");
  library.bind(cuda.copy, "cuMemcpy2DAsync_v2");
  library.bind(cuda.set_function_attribute, "cuFuncSetAttribute");
  return driver;
}

}  // namespace

const Driver& cuda_driver() {
  static const Driver driver = open_cuda_driver();
  return driver;
}

}  // namespace feynjit::jit::gpu
