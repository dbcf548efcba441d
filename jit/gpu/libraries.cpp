#include "jit/gpu/libraries.h"

#include <fmt/core.h>

#include "ir/support/environment.h"

namespace feynjit::jit::gpu {

SharedLibrary open_toolkit_library(Vendor vendor, std::initializer_list<const char*> names,
                                   std::string_view what) {
  const bool cuda = vendor == Vendor::cuda;
  const auto variables = cuda ? std::vector{"CUDA_HOME", "CUDA_PATH"} : std::vector{"ROCM_PATH"};

  std::vector<std::filesystem::path> candidates;
  const auto add_toolkit = [&](const std::filesystem::path& root) {
    for (const char* name : names)
      candidates.insert(candidates.end(), {root / "lib64" / name, root / "lib" / name});
  };
  for (const char* variable : variables) {
    if (const auto root = environment_variable(variable)) add_toolkit(*root);
  }
  candidates.insert(candidates.end(), names.begin(), names.end());
  add_toolkit(cuda ? "/usr/local/cuda" : "/opt/rocm");

  return {candidates, fmt::format("the {} back end needs {}; install it, or set {} to its toolkit's folder",
                                  vendor_name(vendor), what, variables.front())};
}

}  // namespace feynjit::jit::gpu
