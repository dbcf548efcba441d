// C++ text to functions that this process can call. All of it may be used from several threads at once.
// A call loads the plug-ins that it needs, and throws a SystemError if one is missing.
#pragma once

#include <memory>
#include <string>

#include "jit/source.h"

namespace feynjit::jit {

struct CpuTarget {
  /// For people: "znver3", "avx2".
  std::string name;
  /// Of one SIMD register: 16, 32 or 64.
  int vector_bytes = 0;
  int vector_registers = 0;
  bool has_fma = false;
  bool runs_here = false;

  // In LLVM's terms.
  std::string triple;
  std::string cpu;
  /// "+avx2,-avx512f,...", on top of what `cpu` implies.
  std::string features;
};

/// "" or "host" is this machine. Else sse4, avx2, avx512, neon, or one of LLVM's names for an x86-64 or
/// AArch64 CPU. Anything else is a UserError.
CpuTarget cpu_target(const std::string& name = {});

/// Compiles to an object file, through the cache. The target need not run here.
/// The defaults are -O2, with fewer passes than Clang's, and -ffp-contract=fast, with no fast-math and no
/// automatic vectorisation. Instructions keep the source's order, unless -O3 is among the flags. A source
/// that does not compile gives a SystemError with the compiler's diagnostics.
std::string compile_for_cpu(const Source& source, const CpuTarget& target);

/// Machine code in this process. Its functions stay valid while it lives. Static constructors are not run.
class CpuModule {
 public:
  virtual ~CpuModule() = default;

  /// An `extern "C"` function: `function<void(const double*, double*)>("evaluate")`.
  template <class Signature>
  [[nodiscard]] Signature* function(const std::string& name) const {
    return reinterpret_cast<Signature*>(address(name));
  }

  /// Throws a SystemError if the source defines no such symbol.
  [[nodiscard]] virtual void* address(const std::string& name) const = 0;
};

/// Compiles and loads. Equal sources share one module for as long as anyone holds it, and are compiled once
/// even if two threads ask at once. A target that does not run here is a UserError.
std::shared_ptr<const CpuModule> load_on_cpu(const Source& source, const CpuTarget& target);

}  // namespace feynjit::jit
