// What needs no card.
#include <cstring>

#include <elf.h>

#include <fmt/core.h>

#include "jit/gpu/compiler.h"
#include "jit/gpu/device.h"
#include "tests/jit/gpu_kernels.h"
#include "tests/support/testing.h"

namespace feynjit::jit::gpu {
namespace {

void check_compiler(Vendor vendor, const std::string& architecture, int machine) {
  if (!has_compiler(vendor)) {
    testing::expect_system_error([&] { compile(vendor, test_kernels(), architecture); }, "back end needs");
    testing::skip(fmt::format("compiling for {}: no {} compiler", architecture, vendor_name(vendor)));
    return;
  }
  const testing::TemporaryFolder folder;
  const testing::ScopedVariable cache("FEYNJIT_CACHE_DIR", folder.path());
  const std::string binary = compile(vendor, test_kernels(), architecture);
  Elf64_Ehdr header{};
  REQUIRE(binary.size() > sizeof header);
  std::memcpy(&header, binary.data(), sizeof header);
  CHECK(header.e_machine == machine);
  CHECK(binary.find("reverse") != std::string::npos);
  CHECK(std::filesystem::exists(folder.path() / cache_entry(vendor, test_kernels(), architecture)));

  testing::expect_system_error([&] { compile(vendor, {"__global__ void f() { oops(); }"}, architecture); },
                               "oops");
  for (const char* unknown : {"", "sm_1", "gfx1", "compute_90"}) {
    testing::expect_user_error([&] { compile(vendor, test_kernels(), unknown); }, "unknown GPU architecture");
  }
}

TEST_CASE("NVRTC compiles for a card that is not here") { check_compiler(Vendor::cuda, "sm_90", EM_CUDA); }

TEST_CASE("hiprtc compiles for a card that is not here") { check_compiler(Vendor::hip, "gfx90a", EM_AMDGPU); }

TEST_CASE("a machine without a card says so") {
  for (const Vendor vendor : {Vendor::cuda, Vendor::hip}) {
    if (device_count(vendor) == 0)
      testing::expect_system_error([&] { Device(vendor, 0); }, vendor_name(vendor));
  }
}

}  // namespace
}  // namespace feynjit::jit::gpu
