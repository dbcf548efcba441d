#pragma once

#include <string>

#include <llvm/Support/CodeGen.h>

#include "jit/cpu/cpu.h"

namespace llvm {
class Module;
}

namespace feynjit::jit {

/// An object file from IR. At -O2 it optimises that itself, and at other levels Clang must have. Below -O3,
/// instructions keep the source's order.
std::string machine_code(llvm::Module& module, const CpuTarget& target, llvm::CodeGenOptLevel level);

}  // namespace feynjit::jit
