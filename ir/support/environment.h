// Reading the environment.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace feynjit {

/// Nothing if it is unset or empty, so that `NAME= command` switches a variable off.
inline std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace feynjit
