// The members of Options by name: one table for the command line and the C interface.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "service/engine/options.h"

namespace feynjit {

struct EngineOption {
  std::string heading, key;
  std::string kind;  ///< of its value, for the help; empty for a flag, whose value is "on" or "off"
  std::string help;
  /// `name` is for messages.
  std::function<void(Options& options, std::string_view name, std::string_view word)> set;
};

const std::vector<EngineOption>& engine_options();

}  // namespace feynjit
