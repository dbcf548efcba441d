// The members of Options by name: one table for the command line, the C interface, the wire and the manual.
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
  /// The word that sets what the options hold. Null for the hardware, which a server's client can't choose.
  std::function<std::string(const Options& options)> get;
};

const std::vector<EngineOption>& engine_options();

}  // namespace feynjit
