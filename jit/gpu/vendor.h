// The makers' libraries are opened on first use, so the program builds and starts without them.
#pragma once

#include <cstdint>
#include <string_view>

namespace feynjit::jit::gpu {

enum class Vendor : std::uint8_t { cuda, hip };

constexpr std::string_view vendor_name(Vendor vendor) { return vendor == Vendor::cuda ? "CUDA" : "HIP"; }

}  // namespace feynjit::jit::gpu
