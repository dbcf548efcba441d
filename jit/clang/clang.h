// The parts of the Clang plug-in; jit/cpu/plugin.h says what they do.
#pragma once

#include "jit/cpu/plugin.h"

namespace feynjit::jit {

std::optional<CpuTarget> find_llvm_target(const std::string& name);

std::string clang_version_and_flags();
std::string compile_with_clang(const Source& source, const CpuTarget& target);

std::shared_ptr<const CpuModule> load_with_orc(const std::string& object);

}  // namespace feynjit::jit
