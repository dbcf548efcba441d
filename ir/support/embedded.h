// Text files that the build puts into the library (feynjit_embed in scripts/cmake/targets.cmake).
#pragma once

#include <span>
#include <string_view>

namespace feynjit {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace feynjit
