#include "service/tools/reweight/reweight_card.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "ir/model/slha.h"
#include "ir/support/files.h"
#include "ir/support/text.h"
#include "service/tools/reweight/card_commands.h"

namespace feynjit::reweight {
namespace {

using Words = std::vector<std::string_view>;

bool is_one_of(std::string_view word, std::string_view list) {
  return std::ranges::count(split_words(list), lower_case(word)) > 0;
}

std::string joined(const Words& words, std::size_t first) {
  return fmt::format("{}", fmt::join(words.begin() + static_cast<std::ptrdiff_t>(first), words.end(), " "));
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
      for (const Command& command : split_commands(with_plain_spaces(line), where_)) execute(command);
    }
    close_launch();
    if (launches_.empty())
      throw UserError({where_.file, 1}, "the card asks for no weight; add 'launch', then lines of 'set'");
    if (idle_change_) throw UserError(*idle_change_, "no 'launch' follows this 'change'; move it before one");
    return std::move(launches_);
  }

 private:
  void execute(const Command& command) {
    if (command.kind == Command::Kind::launch) return launch(command.options);
    const std::string_view line = command.text;
    if (command.kind == Command::Kind::path) return use_param_card(line);
    const Words words = split_words(line);
    const std::string verb = lower_case(words[0]);
    if (verb == "set") return set(line.substr(verb.size()));
    if (verb == "change") return change(words);
    if (verb == "compute_widths") throw UserError(where_, "{}", compute_widths_advice);
    if (words.size() == 1 && is_one_of(verb, "done 0 quit exit")) return close_launch();
    use_param_card(line);
  }

  void launch(std::span<const std::string> options) {
    close_launch();
    Launch& launch = open_launch();
    for (const std::string& option : options) {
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
    lines_ += current_->settings.size() + current_->change.lines.size();
    check_limits(launches_.size() + 1, lines_, current_->where);
    launches_.push_back(std::move(*current_));
    current_.reset();
  }

  void use_param_card(std::string_view line) {
    std::error_code error;
    for (const std::filesystem::path& file : {std::filesystem::path(line), folder_ / line}) {
      if (!std::filesystem::exists(file, error) || std::filesystem::is_directory(file, error)) continue;
      Launch& launch = open_launch();
      if (launch.param_card || !launch.settings.empty())
        throw UserError(where_,
                        "this param card would undo the lines before it; put it right after 'launch'");
      launch.param_card = file;
      return;
    }
    throw UserError(where_, "'{}' is neither a command nor the path of a param card{}", line,
                    suggestion(line.substr(0, line.find_first_of(" \t")), {"launch", "set", "change"}));
  }

  [[nodiscard]] double number(std::string_view word) const {
    if (const auto value = parse_input_value(word, where_)) return *value;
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
    Setting& setting =
        open_launch().settings.emplace_back(Setting{.target = {words.begin(), value}, .where = where_});
    if (lower_case(spelling).starts_with("scan")) return read_scan(spelling, setting);
    setting.values = {number(spelling)};
  }

  /// "scan:[1, 2]" or "scan1:[1, 2]".
  void read_scan(std::string_view text, Setting& setting) const {
    text.remove_prefix(std::string_view("scan").size());
    const std::size_t colon = text.find(':');
    const std::string_view list = colon == std::string_view::npos ? "" : trim(text.substr(colon + 1));
    if (!list.starts_with('[') || !list.ends_with(']') || list.find(" for ") != std::string_view::npos)
      throw UserError(where_, "write the values of a scan out, as in scan:[1, 2, 5]; Python is not run");
    setting.scan = trim(text.substr(0, colon));
    if (!std::ranges::all_of(*setting.scan, is_digit))
      throw UserError(where_, "only a number can follow 'scan', as in scan1:[1, 2, 5]");
    Words items = split(list.substr(1, list.size() - 2), ',');
    if (items.size() > 1 && trim(items.back()).empty()) items.pop_back();
    for (const std::string_view item : items) setting.values.push_back(number(trim(item)));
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
    if (option == "mode") {
      defaults_.is_leading_order = is_one_of(words[2], "lo");
      return;
    }
    if (is_one_of(option, "rwgt_dir multicore soft_threshold")) return;
    if (option == "output" && is_one_of(words[2], "default")) return;
    if (option == "systematics" && is_one_of(words[2], "false none off")) return;
    if (option == "output") {
      throw UserError(
          where_, "'{}' is not supported: weights are only added to the events as they are, so drop the line",
          joined(words, 0));
    }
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

  std::filesystem::path folder_;
  Location where_;
  Launch defaults_;
  bool uses_process_number_ = false;
  std::optional<Location> idle_change_;
  std::optional<Launch> current_;
  std::vector<Launch> launches_;
  std::size_t lines_ = 0;
};

}  // namespace

void check_limits(std::size_t weights, std::size_t lines, const Location& where) {
  if (weights > most_weights)
    throw UserError(where, "the card asks for over {} weights, which is the limit; split it", most_weights);
  if (lines > most_lines_of_all_weights) {
    throw UserError(where,
                    "the card's weights have over {} lines of 'set' and 'change process' in all, which is "
                    "the limit; split it",
                    most_lines_of_all_weights);
  }
}

std::vector<Launch> parse_reweight_card(std::string_view text, const std::filesystem::path& file) {
  check_text_size(text, file.string(), largest_reweight_card);
  return CardReader(file).read(text);
}

}  // namespace feynjit::reweight
