// `feynjit serve`. docs/server.md is its manual.
#pragma once

#include <functional>
#include <optional>

#include "service/engine/options.h"
#include "service/net/server/settings.h"

namespace feynjit::server {

struct Startup {
  Settings settings;
  std::vector<std::filesystem::path> model_path;
  /// Their hardware serves all processes. The rest, and the param card, are for Settings::cards.
  Options options;
  std::optional<std::filesystem::path> param_card;
  /// Gets the URL, once those cards are compiled.
  std::function<void(const std::string&)> on_ready;
};

/// Takes over the log, and serves until SIGTERM or SIGINT. It returns when what was accepted is answered.
void serve(const Startup& startup);

}  // namespace feynjit::server
