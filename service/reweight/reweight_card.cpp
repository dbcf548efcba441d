#include "service/reweight/reweight_card.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "ir/model/slha.h"
#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit::reweight {
namespace {

using Words = std::vector<std::string_view>;

/// Each weight keeps a whole parameter point, and each point of a scan a copy of its launch's lines.
constexpr std::size_t most_weights = 20'000, most_lines_of_all_weights = 2'000'000;

bool is_one_of(std::string_view word, std::string_view list) {
  return std::ranges::count(split_words(list), lower_case(word)) > 0;
}

std::string joined(const Words& words, std::size_t first) {
  return fmt::format("{}", fmt::join(words.begin() + static_cast<std::ptrdiff_t>(first), words.end(), " "));
}

/// Splits at blanks outside quotes, and drops the quotes.
std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> options(1);
  char quote = 0;
  for (const char c : text) {
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && is_space(c)) {
      options.emplace_back();
    } else {
      options.back() += c;
    }
  }
  std::erase(options, "");
  return options;
}

class CardReader {
 public:
  explicit CardReader(const std::filesystem::path& file)
      : folder_(file.parent_path()), where_{file.string()} {
    defaults_.method.helicity = Helicity::event;
  }

  std::vector<Launch> read(std::string_view text) && {
    for (const std::string_view line : split_lines(text)) {
      ++where_.line;
      check_line_length(line, where_);
      // MadGraph's own examples explain themselves after a '!'.
      const std::string plain = with_plain_spaces(line.substr(0, line.find_first_of("#!")));
      for (const std::string_view piece : split(plain, ';')) {
        if (!trim(piece).empty()) execute(trim(piece));
      }
    }
    close_launch();
    if (launches_.empty())
      throw UserError({where_.file, 1}, "the card asks for no weight; add 'launch', then lines of 'set'");
    if (idle_change_) throw UserError(*idle_change_, "no 'launch' follows this 'change'; move it before one");
    return std::move(launches_);
  }

 private:
  /// Settings that take their values in step.
  struct Axis {
    std::size_t length = 0;
    std::map<std::size_t, std::vector<double>> values_of_setting;
  };

  void execute(std::string_view line) {
    const Words words = split_words(line);
    const std::string command = lower_case(words[0]);
    const std::string_view arguments = trim(line.substr(command.size()));
    if (command == "launch") return launch(arguments);
    if (command == "set") return set(arguments);
    if (command == "change") return change(words);
    if (command == "compute_widths") throw UserError(where_, "{}", automatic_width_advice);
    if (words.size() == 1 && is_one_of(command, "done 0 quit exit")) return close_launch();
    use_param_card(line);
  }

  void launch(std::string_view arguments) {
    close_launch();
    Launch& launch = open_launch();
    for (const std::string& option : split_options(arguments)) {
      const std::string name = option.substr(0, option.find('='));
      if (name.size() + 1 >= option.size() || !is_one_of(name, "--rwgt_name --rwgt_info"))
        throw UserError(where_, "'launch' takes --rwgt_name=ID and --rwgt_info=TEXT, not '{}'", option);
      (lower_case(name) == "--rwgt_name" ? launch.id : launch.description) = option.substr(name.size() + 1);
    }
    if (launch.id.find_first_of("<>&'\" \t") != std::string::npos)
      throw UserError(where_, "a weight's name can't hold blanks, quotes, '<', '>' or '&'");
  }

  /// As in MadGraph, a forgotten `launch` is implied.
  Launch& open_launch() {
    if (!current_) {
      current_ = defaults_;
      current_->where = where_;
      current_->method.by_process_number = defaults_.change.lines.empty() || uses_process_number_;
      idle_change_.reset();
    }
    return *current_;
  }

  void close_launch() {
    if (!current_) return;
    std::size_t points = 1;
    for (const auto& [name, axis] : axes_) points = std::min(points * axis.length, most_weights + 1);
    if (launches_.size() + points > most_weights)
      throw UserError(current_->where, "the card asks for over {} weights, which is the limit; split it",
                      most_weights);
    lines_of_all_weights_ += points * (current_->settings.size() + current_->change.lines.size());
    if (lines_of_all_weights_ > most_lines_of_all_weights) {
      throw UserError(current_->where,
                      "the card's weights have over {} lines of 'set' and 'change process' in all, which is "
                      "the limit; split it",
                      most_lines_of_all_weights);
    }
    for (std::size_t point = 0; point < points; ++point) {
      Launch& launch = launches_.emplace_back(*current_);
      if (!axes_.empty() && !launch.id.empty()) launch.id += fmt::format("_{}", point);
      std::size_t stride = points;
      for (const auto& [name, axis] : axes_) {
        stride /= axis.length;
        for (const auto& [setting, values] : axis.values_of_setting)
          launch.settings[setting].value = values[point / stride % axis.length];
      }
    }
    current_.reset();
    axes_.clear();
  }

  void use_param_card(std::string_view line) {
    std::error_code error;
    for (const std::filesystem::path& file : {std::filesystem::path(line), folder_ / line}) {
      if (!std::filesystem::exists(file, error)) continue;
      Launch& launch = open_launch();
      if (launch.param_card || !launch.settings.empty())
        throw UserError(where_,
                        "this param card would undo the lines before it; put it right after 'launch'");
      launch.param_card = file;
      return;
    }
    throw UserError(where_, "'{}' is neither a command nor the path of a param card{}", line,
                    suggestion(split_words(line)[0], {"launch", "set", "change"}));
  }

  [[nodiscard]] double number(std::string_view word) const {
    if (const auto value = parse_double(word)) return *value;
    if (lower_case(word).starts_with("auto")) throw UserError(where_, "{}", automatic_width_advice);
    throw UserError(where_, "the value '{}' is not a number", word);
  }

  void set(std::string_view arguments) {
    std::string text(arguments);
    std::ranges::replace(text, '=', ' ');
    Words words = split_words(text);
    if (!words.empty() && is_one_of(words[0], "param_card")) words.erase(words.begin());
    if (words.size() < 2) throw UserError(where_, "write 'set NAME VALUE' or 'set BLOCK CODES VALUE'");
    const auto value = std::find_if(words.begin() + 1, words.end() - 1, [](std::string_view word) {
      return lower_case(word).starts_with("scan");
    });
    const std::string spelling = joined(words, static_cast<std::size_t>(value - words.begin()));
    Setting& setting = open_launch().settings.emplace_back(Setting{{words.begin(), value}, 0, where_});
    if (lower_case(spelling).starts_with("scan")) return add_scan(spelling);
    setting.value = number(spelling);
  }

  /// "scan:[1, 2]" is an axis of its own, and all "scan1:[...]" share one.
  void add_scan(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::string_view list = colon == std::string_view::npos ? "" : trim(text.substr(colon + 1));
    if (!list.starts_with('[') || !list.ends_with(']') || list.find(" for ") != std::string_view::npos)
      throw UserError(where_, "write the values of a scan out, as in scan:[1, 2, 5]; Python is not run");
    std::vector<double> values;
    for (const std::string_view word : split(list.substr(1, list.size() - 2), ','))
      values.push_back(number(trim(word)));

    const std::string name = lower_case(trim(text.substr(0, colon)));
    auto axis = name == "scan" ? axes_.end() : std::ranges::find(axes_, name, &NamedAxis::first);
    if (axis == axes_.end()) axis = axes_.emplace(axis, name, Axis{values.size()});
    if (axis->second.length != values.size())
      throw UserError(where_, "the lists of {} must be of one length", name);
    axis->second.values_of_setting.emplace(current_->settings.size() - 1, std::move(values));
  }

  [[nodiscard]] bool flag(const Words& words) const {
    if (words.size() == 3 && is_one_of(words[2], "true t .true. 1 on yes")) return true;
    if (words.size() == 3 && is_one_of(words[2], "false f .false. 0 off no")) return false;
    throw UserError(where_, "'change {}' takes True or False", words[1]);
  }

  void change(Words words) {
    close_launch();
    if (words.size() < 3) throw UserError(where_, "'change' needs an option and its value");
    const std::string option = lower_case(words[1]);
    // Events of leading order are reweighted at leading order, whatever the mode.
    if (is_one_of(option, "mode rwgt_dir multicore soft_threshold")) return;
    if (option == "output" && is_one_of(words[2], "default")) return;
    if (option == "systematics" && is_one_of(words[2], "false none off")) return;
    idle_change_ = where_;
    if (option == "model") {
      defaults_.change.model = joined(words, 2);
      defaults_.change.where = where_;
    } else if (option == "process") {
      if (std::erase(words, "--add") == 0) defaults_.change.lines.clear();
      defaults_.change.lines.push_back(joined(words, 2));
      defaults_.change.where = where_;
    } else if (option == "helicity") {
      defaults_.method.helicity = flag(words) ? Helicity::event : Helicity::sum;
    } else if (option == "keep_ordering") {
      defaults_.method.keeps_order = flag(words);
    } else if (option == "use_eventid") {
      uses_process_number_ = flag(words);
    } else if (option == "allow_missing_finalstate") {
      defaults_.allows_missing_subprocesses = flag(words);
    } else {
      throw UserError(where_, "'{}' is not supported{}", joined(words, 0),
                      suggestion(option, {"model", "process", "helicity", "mode"}));
    }
  }

  using NamedAxis = std::pair<std::string, Axis>;

  std::filesystem::path folder_;
  Location where_;
  Launch defaults_;
  bool uses_process_number_ = false;
  std::optional<Location> idle_change_;
  std::optional<Launch> current_;
  std::vector<NamedAxis> axes_;
  std::vector<Launch> launches_;
  std::size_t lines_of_all_weights_ = 0;
};

}  // namespace

std::vector<Launch> parse_reweight_card(std::string_view text, const std::filesystem::path& file) {
  check_text_size(text, file.string(), largest_reweight_card);
  return CardReader(file).read(text);
}

}  // namespace feynjit::reweight
