#include "service/net/protocol/client_options.h"

#include <algorithm>

#include "service/engine/frontend/engine_options.h"
#include "service/engine/frontend/words.h"

namespace feynjit::protocol {
namespace {

OptionWords all_words(const Options& options) {
  OptionWords words = {{"orders", options.split_orders ? "on" : "off"}};
  for (const EngineOption& option : engine_options()) {
    if (option.get) words[json_key(option.key)] = option.get(options);
  }
  return words;
}

const OptionWords& defaults() {
  static const OptionWords words = all_words({});
  return words;
}

}  // namespace

OptionWords client_options(const Options& options) {
  OptionWords words = all_words(options);
  std::erase_if(words, [](const auto& entry) { return entry.second == defaults().at(entry.first); });
  return words;
}

Options with_client_options(const Options& server, const OptionWords& words) {
  Options options{.backend = server.backend,
                  .cpu_arch = server.cpu_arch,
                  .gpu_arch = server.gpu_arch,
                  .devices = server.devices,
                  .threads = server.threads};
  for (const auto& [key, word] : words) {
    std::string flag = key;
    std::ranges::replace(flag, '_', '-');
    const auto option = std::ranges::find(engine_options(), flag, &EngineOption::key);
    if (key == "orders") {
      options.split_orders = parse_flag(key, word);
    } else if (defaults().contains(key)) {
      option->set(options, key, word);
    } else if (option == engine_options().end()) {
      throw UserError({}, "there is no option '{}'", key);
    } else if (key.find('-') != std::string::npos) {
      throw UserError({}, "there is no option '{}'; in JSON, names have '_' for '-'", key);
    } else {
      throw UserError({}, "the option '{}' is the server's own; give it to `feynjit serve`", key);
    }
  }
  return options;
}

}  // namespace feynjit::protocol
