#include "ir/cards/launch_section.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"

namespace feynjit {

std::optional<std::string> parameter_set_by(const Statement& statement, const Model& model) {
  std::string text = statement.arguments;
  std::ranges::replace(text, '=', ' ');
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty()) return std::nullopt;
  const std::string first = lower_case(words[0]);
  const std::vector<Parameter>& entries = model.parameters.entries;
  if (const auto index =
          model.parameters.find_in_any_case(words[0].substr(first.starts_with("mdl_") ? 4 : 0)))
    return entries[*index].name;
  if (first != "param_card" && first != "width" && std::ranges::count(entries, first, &Parameter::block) == 0)
    return std::nullopt;
  return fmt::format("{}", fmt::join(words.begin(), words.end() - (words.size() > 1 ? 1 : 0), " "));
}

void warn_about_launch_section(std::span<const Statement> statements, const Model& model) {
  for (const Statement& statement : statements) {
    const std::string place = statement.where.prefix();
    const std::string& command = statement.command;
    if (command == "set") {
      if (const auto name = parameter_set_by(statement, model))
        spdlog::warn("{}'set {}' after 'launch' is not applied; give {} in a param card", place,
                     statement.arguments, *name);
    } else if (command == "generate" || command == "add" || command == "import" ||
               command == "compute_widths") {
      spdlog::warn("{}'{} {}' comes after 'launch' and is skipped", place, command, statement.arguments);
    } else if (statement.arguments.empty() && command.find_first_of("./") != std::string::npos &&
               command.find("run_card") == std::string::npos) {
      spdlog::warn(
          "{}the file named after 'launch' is not read; if it is a param card, pass it with --param-card",
          place);
    }
  }
}

}  // namespace feynjit
