// The parts of the two plug-ins; jit/cpu/plugin.h says what they do.
#pragma once

#include "jit/cpu/plugin.h"

namespace feynjit::jit {

/// Part of the cache's key, as the flags are: raise it when `machine_code` comes to give other code.
constexpr int machine_code_version = 2;

constexpr const char* default_flags[] = {
    "-std=c++17", "-O2", "-ffp-contract=fast-honor-pragmas", "-fno-math-errno", "-fno-exceptions",
    "-fno-rtti", "-fno-threadsafe-statics", "-fno-stack-protector", "-fPIC", "-fvisibility=default",
    "-nostdinc", "-w", "-ferror-limit=5", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables",
    "-fno-addrsig",
    // The sources are written on vector types already.
    "-fno-vectorize", "-fno-slp-vectorize"};

std::optional<CpuTarget> find_llvm_target(const std::string& name);
std::shared_ptr<const CpuModule> load_with_orc(const std::string& object);

std::string compile_with_clang(const Source& source, const CpuTarget& target);

}  // namespace feynjit::jit
