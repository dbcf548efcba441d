// The border between the library and the Clang plug-in, which alone is linked to LLVM.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "jit/cpu/cpu.h"
#include "jit/source.h"

namespace feynjit::jit {

/// Failures are SystemErrors.
class CpuPlugin {
 public:
  virtual ~CpuPlugin() = default;

  /// Changes whenever the same source could give other code: Clang's version, and the default flags.
  [[nodiscard]] virtual std::string version() const = 0;
  [[nodiscard]] virtual std::optional<CpuTarget> find_target(const std::string& name) const = 0;
  [[nodiscard]] virtual std::string compile(const Source& source, const CpuTarget& target) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const CpuModule> load(const std::string& object) const = 0;
};

}  // namespace feynjit::jit

/// The plug-in's one exported function. The number goes up when a type that crosses the border changes.
extern "C" [[gnu::visibility("default")]] const feynjit::jit::CpuPlugin* feynjit_cpu_plugin_1();
