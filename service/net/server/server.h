// `feynjit serve`. docs/server.md is its manual.
#pragma once

#include <functional>

#include "ir/cards/process_card.h"
#include "ir/model/parameters.h"
#include "service/engine/options.h"
#include "service/net/server/settings.h"

namespace feynjit::server {

struct Startup {
  Settings settings;
  std::vector<std::filesystem::path> model_path;
  /// Their hardware serves all processes. The rest are for Settings::cards.
  Options options;
  /// These two load one of those.
  std::function<ProcessCard(const std::string& word)> load_card;
  std::function<void(const ProcessCard& card, Parameters& parameters)> set_parameters;
  /// Gets the URL, once those cards are compiled.
  std::function<void(const std::string&)> on_ready;
};

/// Takes over the log, and serves until SIGTERM or SIGINT. It returns when what was accepted is answered.
void serve(const Startup& startup);

}  // namespace feynjit::server
