#include "ir/cards/launch_section.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/cards/set_lines.h"
#include "ir/model/slha.h"
#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

std::vector<std::string> words_after_set(const Statement& statement) {
  std::string text = statement.arguments;
  std::ranges::replace(text, '=', ' ');
  const std::vector<std::string_view> words = split_words(text);
  return {words.begin(), words.end()};
}

bool starts_another_process(const Statement& statement) {
  return statement.command == "generate" || statement.command == "import";
}

/// A path alone on its line replaces the card of its kind.
bool may_name_a_param_card(const Statement& statement) {
  const std::string& word = statement.command;
  if (!statement.arguments.empty() || word.find_first_of("./") == std::string::npos ||
      word.find_first_of("=!") != std::string::npos)
    return false;
  const std::string name = std::filesystem::path(word).filename().string();
  return name.find("param") != std::string::npos || name.find("_card") == std::string::npos;
}

bool has_slha_blocks(std::string_view text) {
  return std::ranges::any_of(split_lines(text), [](std::string_view line) {
    const std::vector<std::string_view> words = split_words(line);
    return !words.empty() && lower_case(words[0]) == "block";
  });
}

class LaunchScript {
 public:
  explicit LaunchScript(Parameters start) : parameters_(std::move(start)) {}

  Parameters run(std::span<const Statement> statements) && {
    for (const Statement& statement : statements) {
      if (starts_another_process(statement) || statement.command == "quit" || statement.command == "exit")
        break;
      execute(statement);
    }
    const std::map<int, NewValue> computed = take_computed();
    set_together(parameters_, values_,
                 values_.size() == 1 ? values_.begin()->second.where : statements[0].where);
    warn_about(computed);
    if (!others_.empty())
      spdlog::info("{}skipped as no parameters of the model: {}", statements[0].where.prefix(),
                   fmt::join(others_, ", "));
    return std::move(parameters_);
  }

 private:
  void execute(const Statement& statement) {
    if (statement.command == "launch") {
      ++launches_;
    } else if (statement.command == "compute_widths") {
      throw UserError(statement.where, "{}", compute_widths_advice);
    } else if (statement.command == "set") {
      set(statement);
    } else if (may_name_a_param_card(statement)) {
      read_file(statement);
    }
  }

  void require_first_launch(const Location& where) const {
    if (launches_ > 1)
      throw UserError(where,
                      "a later 'launch' has other parameters than the first; keep one run in the card");
  }

  void set(const Statement& statement) {
    std::vector<std::string> words = words_after_set(statement);
    const Model& model = parameters_.model();
    if (!parameter_set_by(statement, model)) {
      if (!words.empty() && std::ranges::count(others_, words[0]) == 0) others_.push_back(words[0]);
      return;
    }
    const Location& where = statement.where;
    require_first_launch(where);
    if (lower_case(words[0]) == "param_card") words.erase(words.begin());
    if (words.size() == 1 && lower_case(words[0]) == "default") return restore_defaults(where);
    if (words.size() < 2) throw UserError(where, "write 'set NAME VALUE' or 'set BLOCK CODES VALUE'");
    for (const std::string& word : std::span(words).subspan(1)) {
      if (lower_case(word).starts_with("scan"))
        throw UserError(where,
                        "a scan is not supported after 'launch'; write one value, or use `feynjit reweight`");
    }
    const std::optional<double> value = parse_input_value(words.back(), where);
    if (!value) throw UserError(where, "the value '{}' is not a number", words.back());
    words.pop_back();
    name_computed_entry(words);
    for (const int index : parameters_meant(words, model, where)) values_[index] = {*value, where};
  }

  /// MadGraph's param cards also list the masses that the model computes, as `mass 24` in `sm`.
  void name_computed_entry(std::vector<std::string>& target) const {
    const Model& model = parameters_.model();
    if (target.size() != 2 || lower_case(target[0]) != "mass") return;
    const std::optional<int> code = parse_int(target[1]);
    const std::optional<int> particle = code ? model.find_pdg(*code) : model.find_particle(target[1]);
    const std::optional<int> mass = particle ? model.particles[*particle].mass : std::nullopt;
    if (mass && is_computed(*mass)) target = {model.parameters.entries[*mass].name};
  }

  [[nodiscard]] bool is_computed(int parameter) const {
    return parameters_.model().parameters.entries[parameter].role == Parameter::Role::dependent;
  }

  void restore_defaults(const Location& where) {
    values_.clear();
    const std::vector<Parameter>& table = parameters_.model().parameters.entries;
    for (int index = 0; index < std::ssize(table); ++index) {
      if (table[index].role == Parameter::Role::input)
        values_[index] = {std::isnan(table[index].value) ? automatic_width : table[index].value, where};
    }
  }

  void read_file(const Statement& statement) {
    const std::filesystem::path beside =
        std::filesystem::path(statement.where.file).parent_path() / statement.text;
    std::error_code unreadable;
    for (const std::filesystem::path& file : {std::filesystem::path(statement.text), beside}) {
      if (!std::filesystem::exists(file, unreadable)) continue;
      const std::string text = read_text_file(file, largest_param_card);
      if (!has_slha_blocks(text)) return;
      require_first_launch(statement.where);
      values_.clear();
      return parameters_.parse_card(text, file.string());
    }
    throw UserError(statement.where,
                    "cannot find '{}', which may be a param card; correct the path, or take the line out",
                    statement.text);
  }

  /// MadGraph computes these masses anew before a run, whatever was set.
  std::map<int, NewValue> take_computed() {
    std::map<int, NewValue> computed;
    for (const Particle& particle : parameters_.model().particles) {
      if (particle.mass && is_computed(*particle.mass)) computed.insert(values_.extract(*particle.mass));
    }
    return computed;
  }

  void warn_about(const std::map<int, NewValue>& computed) const {
    const std::vector<ParameterInfo> all = parameters_.list();
    for (const auto& [index, given] : computed) {
      spdlog::warn("{}{} is computed from other parameters, and is {:.7g} as in MadGraph, not {}",
                   given.where.prefix(), all[index].name, all[index].value.real(), given.value);
    }
  }

  Parameters parameters_;
  std::map<int, NewValue> values_;
  std::vector<std::string> others_;
  int launches_ = 0;
};

}  // namespace

std::optional<std::string> parameter_set_by(const Statement& statement, const Model& model) {
  const std::vector<std::string> words = words_after_set(statement);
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

void warn_about_launch_section(const ProcessCard& card, AfterLaunch use) {
  const bool is_skipped = use == AfterLaunch::skipped;
  for (const Statement& statement : card.launch) {
    const std::string place = statement.where.prefix();
    const std::string& command = statement.command;
    if (starts_another_process(statement) || command == "add" ||
        (is_skipped && command == "compute_widths")) {
      spdlog::warn("{}'{}' comes after 'launch' and is skipped", place, statement.text);
    } else if (is_skipped && command == "set") {
      if (const auto name = parameter_set_by(statement, *card.model))
        spdlog::warn(
            "{}'set {}' after 'launch' is not applied; use --apply-launch, or give {} in a param card", place,
            statement.arguments, *name);
    } else if (is_skipped && may_name_a_param_card(statement)) {
      spdlog::warn(
          "{}the file named after 'launch' is not read; if it is a param card, use --apply-launch or "
          "--param-card",
          place);
    }
  }
}

void apply_launch_section(const ProcessCard& card, Parameters& parameters) {
  if (!card.launch.empty()) parameters = LaunchScript(parameters).run(card.launch);
}

}  // namespace feynjit
