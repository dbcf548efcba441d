// Which of a machine's GPU libraries are taken, shown with mocks of them.
#include <cstdlib>
#include <fstream>

#include <fmt/format.h>

#include "ir/support/files.h"
#include "tests/support/testing.h"

namespace feynjit::jit::gpu {
namespace {

class Machine {
 public:
  /// Returns the file's whole path.
  std::string install(const std::string& name) {
    const std::filesystem::path file = folder_.path() / name;
    create_directories(file.parent_path());
    copy_file(MOCK_TOOLKIT, file);
    return file;
  }

  std::string install_nvrtc(const std::string& folder, int major) {
    install(fmt::format("{}/libnvrtc-builtins.so.{}.99", folder, major));
    return install(fmt::format("{}/libnvrtc.so.{}", folder, major));
  }

  /// The path of the compiler that is taken, and then any error. In the variables, $M is the machine's root.
  std::string compile(std::string_view variables, std::string_view words,
                      std::string_view probe = TOOLKIT_PROBE) {
    const std::string command = fmt::format(
        "M='{}'; unset CUDA_HOME CUDA_PATH ROCM_PATH; LD_LIBRARY_PATH=$M/driver:$LD_LIBRARY_PATH "
        "FEYNJIT_CACHE_DIR=$M/cache {} '{}' {} >$M/output",
        folder_.path().string(), variables, probe, words);
    REQUIRE(std::system(command.c_str()) == 0);
    return read_text_file(folder_.path() / "output");
  }

 private:
  testing::TemporaryFolder folder_;
};

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

TEST_CASE("NVRTC is chosen by the card and the driver") {
  Machine machine;
  machine.install("driver/libcuda.so.1");
  const std::string newer = machine.install_nvrtc("toolkit/lib64", 13);
  const std::string older = machine.install_nvrtc("other/lib", 12);
  const std::string one = "CUDA_HOME=$M/toolkit MOCK_DRIVER_VERSION=", both = "CUDA_PATH=$M/other " + one;
  CHECK(machine.compile(both + "13000", "sm_99") == newer);
  CHECK(machine.compile(both + "13000", "sm_69") == older);
  CHECK(machine.compile(both + "12040", "sm_99") == older);
  // A stub of the driver has no version.
  CHECK(machine.compile(both + "0", "sm_99") == newer);

  const std::string old_card = machine.compile(one + "13000", "sm_69");
  CHECK(has(old_card, "'sm_69'; nvrtc (13.99) compiles for sm_999, sm_99"));
  CHECK(has(old_card, "nvidia-cuda-nvrtc-cu12"));
  const std::string old_driver = machine.compile(one + "12040", "sm_99");
  CHECK(old_driver.starts_with(newer + "error: the driver runs code up to CUDA 12"));
  CHECK(has(old_driver, "nvidia-cuda-nvrtc-cu12"));
}

TEST_CASE("NVRTC is found among pip's packages") {
  Machine machine;
  machine.install("driver/libcuda.so.1");
  const std::string driver = "MOCK_DRIVER_VERSION=13000";
  const std::string nvrtc = machine.install_nvrtc("site-packages/nvidia/cuda_nvrtc/lib", 12);
  CHECK(machine.compile(driver, "sm_69").starts_with("error"));
  CHECK(machine.compile(driver + " CUDA_HOME=$M/site-packages/nvidia/", "sm_69") == nvrtc);
  const std::string runtime = machine.install("site-packages/nvidia/cuda_runtime/lib/libcudart.so.12");
  CHECK(machine.compile(driver, "sm_69 " + runtime) == nvrtc);

  const std::string installed = machine.install("site-packages/feynjit/bin/probe");
  copy_file(TOOLKIT_PROBE, installed, std::filesystem::copy_options::overwrite_existing);
  CHECK(machine.compile(driver, "sm_69", installed) == nvrtc);
}

TEST_CASE("ROCm is found under the names of PyTorch's wheels, and the host's copy comes first") {
  Machine machine;
  const std::string runtime = machine.install("torch/lib/libamdhip64.so");
  const std::string hiprtc = machine.install("torch/lib/libhiprtc.so");
  machine.install("torch/lib/libamd_comgr.so");
  const std::string other = machine.install("rocm/lib/libhiprtc.so.6");
  machine.install("rocm/lib/libamd_comgr.so.2");
  CHECK(machine.compile("ROCM_PATH=$M/rocm", "gfx99") == other);
  CHECK(machine.compile("ROCM_PATH=$M/torch", "gfx99") == hiprtc);
  CHECK(machine.compile("ROCM_PATH=$M/rocm", fmt::format("gfx99 {} {}", runtime, hiprtc)) == hiprtc);

  // Another wheel has the same names, and must not get this one's kernels from the cache.
  const std::string later = machine.install("later/lib/libhiprtc.so");
  std::ofstream(machine.install("later/lib/libamd_comgr.so"), std::ios::app) << "longer";
  CHECK(machine.compile("ROCM_PATH=$M/later", "gfx99") == later);
}

}  // namespace
}  // namespace feynjit::jit::gpu
