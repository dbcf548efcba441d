#include <llvm/Support/TargetSelect.h>

#include "jit/clang/clang.h"

namespace feynjit::jit {
namespace {

class ClangPlugin final : public CpuPlugin {
 public:
  ClangPlugin() {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
  }

  [[nodiscard]] std::string version() const override { return clang_version_and_flags(); }

  [[nodiscard]] std::optional<CpuTarget> find_target(const std::string& name) const override {
    return find_llvm_target(name);
  }

  [[nodiscard]] std::string compile(const Source& source, const CpuTarget& target) const override {
    return compile_with_clang(source, target);
  }

  [[nodiscard]] std::shared_ptr<const CpuModule> load(const std::string& object) const override {
    return load_with_orc(object);
  }
};

}  // namespace
}  // namespace feynjit::jit

const feynjit::jit::CpuPlugin* feynjit_cpu_plugin_1() {
  static const feynjit::jit::ClangPlugin plugin;
  return &plugin;
}
