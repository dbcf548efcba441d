#include <llvm-c/Core.h>

#include <fmt/ranges.h>

#include "jit/clang/clang.h"

namespace feynjit::jit {
namespace {

class OrcPlugin final : public CpuLoader {
 public:
  [[nodiscard]] std::string version() const override {
    unsigned major = 0, minor = 0, patch = 0;
    LLVMGetVersion(&major, &minor, &patch);
    return fmt::format("LLVM {}.{}.{} {} {}", major, minor, patch, machine_code_version,
                       fmt::join(default_flags, " "));
  }

  [[nodiscard]] std::optional<CpuTarget> find_target(const std::string& name) const override {
    return find_llvm_target(name);
  }

  [[nodiscard]] std::shared_ptr<const CpuModule> load(const std::string& object) const override {
    return load_with_orc(object);
  }
};

}  // namespace
}  // namespace feynjit::jit

const feynjit::jit::CpuLoader* feynjit_cpu_loader_1() {
  static const feynjit::jit::OrcPlugin plugin;
  return &plugin;
}
