// What every compiler takes.
#pragma once

#include <string>
#include <vector>

#include "ir/support/embedded.h"

namespace feynjit::jit {

/// One translation unit of C++17, CUDA or HIP. It includes no system header: the user's machine may have
/// none.
struct Source {
  std::string text;
  /// What `#include "name"` finds. The views must last until the call that takes the source returns.
  std::vector<EmbeddedFile> headers;
  /// Follow the compiler's default flags, and so override them.
  std::vector<std::string> flags;
};

}  // namespace feynjit::jit
