#include "service/net/protocol/client_options.h"

#include <algorithm>

#include "service/engine/frontend/engine_options.h"
#include "service/engine/frontend/words.h"

namespace feynjit::protocol {
namespace {

OptionWords all_words(const Options& options) {
  const auto flag = [](bool is_on) { return is_on ? "on" : "off"; };
  const auto& group = options.diagrams_per_group;
  return {{"precision", precision_words().word_for(options.precision)},
          {"rescue", fmt::format("{}", options.rescue)},
          {"diagrams_per_group", !group ? "" : (*group == 0 ? "auto" : std::to_string(*group))},
          {"fusion", options.fusion ? fusion_words().word_for(*options.fusion) : ""},
          {"unroll", switch_words().word_for(options.unroll)},
          {"colour_sum", colour_sum_words().word_for(options.colour_sum)},
          {"graphs", switch_words().word_for(options.graphs)},
          {"tile", std::to_string(options.shape.tile)},
          {"slices", std::to_string(options.shape.slices)},
          {"events_per_block", std::to_string(options.shape.events_per_block)},
          {"threads_per_block", std::to_string(options.shape.threads_per_block)},
          {"zero_t_channel_widths", flag(options.zero_t_channel_widths)},
          {"bwcutoff", fmt::format("{}", options.bwcutoff)},
          {"small_width_treatment", fmt::format("{}", options.small_width_treatment)},
          {"rest_frame", switch_words().word_for(options.rest_frame)},
          {"allow_off_shell", flag(options.allow_off_shell)},
          {"allow_large_alpha_s", flag(options.allow_large_alpha_s)},
          {"all_helicities", flag(options.all_helicities)},
          {"freeze_parameters", flag(options.freeze_parameters)},
          {"orders", flag(options.split_orders)}};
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
