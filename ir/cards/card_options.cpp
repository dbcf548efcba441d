#include "ir/cards/card_options.h"

#include <algorithm>
#include <initializer_list>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"

namespace feynjit {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// MadGraph's options for loops, integration, other programs and its own housekeeping.
bool cannot_change_a_value(std::string_view name) {
  constexpr std::string_view names =
      "acknowledged_v3.1_syntax apply_flavor_grouping auto_convert_model auto_update automatic_html_opening "
      "checkpointing collier crash_on_error emela eps_viewer fastjet golem group_subprocesses "
      "include_lepton_initiated_processes loop_color_flows loop_optimized_output "
      "low_mem_multicore_nlo_generation max_npoint_for_channel max_t_for_channel nb_core ninja "
      "nlo_mixed_expansion notification_center olp output_dependencies pineappl pjfry run_mode samurai "
      "stdout_level text_editor timeout web_browser";
  return name.ends_with("_path") || name.starts_with("cluster_") || name.starts_with("lhapdf") ||
         name.find("_compiler") != std::string_view::npos || std::ranges::count(split_words(names), name) > 0;
}

struct Setting {
  std::string name, value;
  Location where;

  [[noreturn]] void refuse(std::string_view advice) const {
    throw UserError(where, "'set {} {}' is not supported; {}", name, value, advice);
  }

  [[nodiscard]] bool is_false() const {
    return is_one_of(value, {"false", "f", ".false.", "0", "off", "no"});
  }

  [[nodiscard]] bool flag() const {
    if (!is_false() && !is_one_of(value, {"", "true", "t", ".true.", "1", "on", "yes"}))
      refuse("use True or False");
    return !is_false();
  }

  [[nodiscard]] std::optional<std::uint64_t> group_size() const {
    const auto size = parse_count(value);
    if (value != "auto" && size.value_or(0) == 0) refuse("use a positive number or auto");
    return size;
  }

  [[nodiscard]] Fusion fusion() const {
    if (value == "auto") return Fusion::automatic;
    if (!is_one_of(value, {"split", "fused"})) refuse("use split, fused or auto");
    return value == "split" ? Fusion::split : Fusion::fused;
  }
};

Setting read_setting(const Statement& statement) {
  std::string text = lower_case(statement.arguments);
  std::ranges::replace(text, '=', ' ');
  std::vector<std::string_view> words = split_words(text);
  std::erase(words, "--no_save");
  if (words.empty()) throw UserError(statement.where, "'set' needs an option and its value");
  return {std::string(words[0]), fmt::format("{}", fmt::join(words.begin() + 1, words.end(), " ")),
          statement.where};
}

/// Options that would change a value unless they have MadGraph's default.
bool check_fixed_option(const Setting& setting) {
  if (setting.name == "gauge") {
    if (setting.value != "unitary") setting.refuse("only unitary gauge is");
  } else if (setting.name == "default_unset_couplings") {
    if (setting.value != "99") setting.refuse("write the limits in each process");
  } else if (setting.name == "ignore_six_quark_processes") {
    if (!setting.is_false()) setting.refuse("remove it, and leave the unwanted subprocesses unused");
  } else if (setting.name == "ewscheme") {
    setting.refuse("the electroweak inputs are the model's own");
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool apply_option(const Statement& statement, CardOptions& options) {
  const Setting setting = read_setting(statement);
  if (setting.name == "complex_mass_scheme") {
    options.complex_mass_scheme = setting.flag();
  } else if (setting.name == "diagrams_per_group") {
    options.diagrams_per_group = setting.group_size();
  } else if (setting.name == "fusion") {
    options.fusion = setting.fusion();
  } else if (setting.name == "zerowidth_tchannel") {
    spdlog::warn(
        "{}'set zerowidth_tchannel' is ignored, as in MadGraph's standalone output: t-channel propagators "
        "keep their widths unless --zero-t-channel-widths is given, which is MadEvent's convention",
        setting.where.prefix());
  } else if (!check_fixed_option(setting) && !cannot_change_a_value(setting.name)) {
    const std::string hint =
        suggestion(setting.name, {"complex_mass_scheme", "diagrams_per_group", "fusion"});
    if (!hint.empty()) throw UserError(setting.where, "there is no option '{}'{}", setting.name, hint);
    return false;
  }
  return true;
}

std::optional<bool> take_t_channel_setting(std::vector<Statement>& statements) {
  const auto is_the_setting = [](const Statement& statement) {
    return statement.command == "set" && read_setting(statement).name == "zerowidth_tchannel";
  };
  std::optional<bool> value;
  for (const Statement& statement : statements) {
    if (is_the_setting(statement)) value = read_setting(statement).flag();
  }
  std::erase_if(statements, is_the_setting);
  return value;
}

}  // namespace feynjit
