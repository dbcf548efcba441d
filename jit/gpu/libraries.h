// Where the vendors' libraries are looked for. docs/install.md lists the places in their order.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jit/gpu/vendor.h"
#include "jit/shared_library.h"

namespace feynjit::jit::gpu {

/// Where a library with one of these file names may be, the best place first.
std::vector<std::filesystem::path> places_of_library(Vendor vendor, const std::vector<std::string>& names);

/// Opens the first of those that loads. `what` names it in the SystemError.
SharedLibrary open_toolkit_library(Vendor vendor, const std::vector<std::string>& names,
                                   std::string_view what);

/// The newest major version of CUDA whose code the driver can run. INT_MAX where there is no driver.
int newest_cuda_of_driver();

/// The newest major version of CUDA, among those that we open, that serves both the driver and such a card.
int newest_cuda_for(std::string_view architecture);

}  // namespace feynjit::jit::gpu
