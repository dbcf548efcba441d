#include "jit/gpu/driver.h"

#include "ir/support/error.h"
#include "jit/shared_library.h"

namespace feynjit::jit::gpu {

const Driver& Driver::of(Vendor vendor) {
  const Driver& driver = vendor == Vendor::cuda ? cuda_driver() : hip_driver();
  int count = 0;
  int status = driver.init(0);
  if (status == 0) status = driver.device_count(&count);
  if (status == 0 && count == 0) status = status_no_device;
  if (status != 0) {
    throw SystemError("no {} device can be used: {}; choose another back end", vendor_name(vendor),
                      driver.describe(status));
  }
  return driver;
}

void Driver::check(int status, std::string_view action) const {
  if (status != 0) throw SystemError("{} cannot {}: {}", vendor_name(vendor), action, describe(status));
}

void bind_common_functions(Driver& driver, const SharedLibrary& library) {
  // CUDA's symbols without the _v2 that cuda.h adds are those of an older, 32-bit interface.
  const auto bind = [&](auto& function, const char* cuda, const char* hip) {
    library.bind(function, driver.vendor == Vendor::cuda ? cuda : hip);
  };
  bind(driver.init, "cuInit", "hipInit");
  bind(driver.device_count, "cuDeviceGetCount", "hipGetDeviceCount");
  bind(driver.device_get, "cuDeviceGet", "hipDeviceGet");
  bind(driver.device_name, "cuDeviceGetName", "hipDeviceGetName");
  bind(driver.device_attribute, "cuDeviceGetAttribute", "hipDeviceGetAttribute");

  bind(driver.memory_info, "cuMemGetInfo_v2", "hipMemGetInfo");
  bind(driver.allocate, "cuMemAlloc_v2", "hipMalloc");
  bind(driver.free, "cuMemFree_v2", "hipFree");
  bind(driver.allocate_pinned, "cuMemHostAlloc", "hipHostMalloc");
  bind(driver.free_pinned, "cuMemFreeHost", "hipHostFree");
  bind(driver.copy_to_device, "cuMemcpyHtoDAsync_v2", "hipMemcpyHtoDAsync");
  bind(driver.copy_to_host, "cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync");
  bind(driver.copy_within_device, "cuMemcpyDtoDAsync_v2", "hipMemcpyDtoDAsync");

  bind(driver.stream_create, "cuStreamCreate", "hipStreamCreateWithFlags");
  bind(driver.stream_destroy, "cuStreamDestroy_v2", "hipStreamDestroy");
  bind(driver.stream_synchronise, "cuStreamSynchronize", "hipStreamSynchronize");
  bind(driver.stream_wait, "cuStreamWaitEvent", "hipStreamWaitEvent");
  bind(driver.event_create, "cuEventCreate", "hipEventCreateWithFlags");
  bind(driver.event_destroy, "cuEventDestroy_v2", "hipEventDestroy");
  bind(driver.event_record, "cuEventRecord", "hipEventRecord");
  bind(driver.event_synchronise, "cuEventSynchronize", "hipEventSynchronize");

  bind(driver.module_load, "cuModuleLoadData", "hipModuleLoadData");
  bind(driver.module_unload, "cuModuleUnload", "hipModuleUnload");
  bind(driver.module_function, "cuModuleGetFunction", "hipModuleGetFunction");
  bind(driver.function_attribute, "cuFuncGetAttribute", "hipFuncGetAttribute");
  bind(driver.occupancy, "cuOccupancyMaxActiveBlocksPerMultiprocessor",
       "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor");
  bind(driver.launch, "cuLaunchKernel", "hipModuleLaunchKernel");

  bind(driver.capture_begin, "cuStreamBeginCapture_v2", "hipStreamBeginCapture");
  bind(driver.capture_end, "cuStreamEndCapture", "hipStreamEndCapture");
  bind(driver.graph_destroy, "cuGraphDestroy", "hipGraphDestroy");
  bind(driver.graph_instantiate, "cuGraphInstantiateWithFlags", "hipGraphInstantiateWithFlags");
  bind(driver.graph_launch, "cuGraphLaunch", "hipGraphLaunch");
  bind(driver.executable_destroy, "cuGraphExecDestroy", "hipGraphExecDestroy");
}

}  // namespace feynjit::jit::gpu
