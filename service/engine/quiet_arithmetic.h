#pragma once

#include <cfenv>

namespace feynjit {

/// Kernels divide by zero and make NaNs on purpose. While this lives, that neither traps nor leaves a flag in
/// the calling thread, and rounding is to nearest.
class QuietArithmetic {
 public:
#if defined(__x86_64__)
  // Saving the x87's state as well would take longer than a small process.
  QuietArithmetic() : saved_(__builtin_ia32_stmxcsr()) { __builtin_ia32_ldmxcsr(default_state); }
  ~QuietArithmetic() { __builtin_ia32_ldmxcsr(saved_); }
#else
  QuietArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~QuietArithmetic() { std::fesetenv(&saved_); }
#endif
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr unsigned default_state = 0x1F80;
  unsigned saved_;
#else
  std::fenv_t saved_{};
#endif
};

}  // namespace feynjit
