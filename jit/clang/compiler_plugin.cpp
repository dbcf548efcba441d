#include <malloc.h>

#include <llvm/Support/TargetSelect.h>

#include "jit/clang/clang.h"

namespace feynjit::jit {
namespace {

class ClangPlugin final : public CpuCompiler {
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

  [[nodiscard]] std::string compile(const Source& source, const CpuTarget& target) const override {
    std::string object = compile_with_clang(source, target);
    malloc_trim(0);  // Otherwise the program would keep the compiler's memory for good.
    return object;
  }
};

}  // namespace
}  // namespace feynjit::jit

const feynjit::jit::CpuCompiler* feynjit_cpu_compiler_1() {
  static const feynjit::jit::ClangPlugin plugin;
  return &plugin;
}
