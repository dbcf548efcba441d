// CUDA or HIP text to a binary for a GPU, by NVRTC or hiprtc. It takes neither a driver nor a card.
#pragma once

#include <string>

#include "jit/gpu/vendor.h"
#include "jit/source.h"

namespace feynjit::jit::gpu {

/// Whether the vendor's run-time compiler is installed.
bool has_compiler(Vendor vendor);

/// A cubin or a code object for `architecture` ("sm_90", "gfx90a"), through the cache. Thread-safe.
/// Of several NVRTCs it takes the first that knows the architecture and, if one does, suits the driver.
/// An unknown architecture is a UserError. A missing compiler, or a source that does not compile, is a
/// SystemError. Functions that run on the device need `__device__`, constexpr ones too.
std::string compile(Vendor vendor, const Source& source, const std::string& architecture);

/// Throws a SystemError if this machine's driver is too old for what `compile` makes.
void check_driver(Vendor vendor, const std::string& architecture);

/// What `compile` files its result under in the cache.
std::string cache_entry(Vendor vendor, const Source& source, const std::string& architecture);

}  // namespace feynjit::jit::gpu
