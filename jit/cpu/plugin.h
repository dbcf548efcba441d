// The border between the library and the two plug-ins that alone are linked to LLVM. A run that finds its
// kernels in the cache needs only the loader, and so saves the time and memory of Clang's library.
// Failures are SystemErrors.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "jit/cpu/cpu.h"
#include "jit/source.h"

namespace feynjit::jit {

class CpuLoader {
 public:
  virtual ~CpuLoader() = default;

  /// Changes whenever the same source could give other code: the version that LLVM shares with Clang, and the
  /// default flags.
  [[nodiscard]] virtual std::string version() const = 0;
  [[nodiscard]] virtual std::optional<CpuTarget> find_target(const std::string& name) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const CpuModule> load(const std::string& object) const = 0;
};

class CpuCompiler {
 public:
  virtual ~CpuCompiler() = default;

  [[nodiscard]] virtual std::string compile(const Source& source, const CpuTarget& target) const = 0;
};

}  // namespace feynjit::jit

/// Each plug-in's one exported function. The number goes up when a type that crosses the border changes.
extern "C" [[gnu::visibility("default")]] const feynjit::jit::CpuLoader* feynjit_cpu_loader_1();
extern "C" [[gnu::visibility("default")]] const feynjit::jit::CpuCompiler* feynjit_cpu_compiler_1();
