// Where the vendors' libraries are looked for.
#pragma once

#include <initializer_list>
#include <string_view>

#include "jit/gpu/vendor.h"
#include "jit/shared_library.h"

namespace feynjit::jit::gpu {

/// Opens the first of `names` that loads from the toolkit that CUDA_HOME, CUDA_PATH or ROCM_PATH names, else
/// from the system's search path, else from /usr/local/cuda or /opt/rocm. `what` names it in the SystemError.
SharedLibrary open_toolkit_library(Vendor vendor, std::initializer_list<const char*> names,
                                   std::string_view what);

}  // namespace feynjit::jit::gpu
