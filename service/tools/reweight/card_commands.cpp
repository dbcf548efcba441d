#include "service/tools/reweight/card_commands.h"

#include <algorithm>

#include "ir/support/text.h"

namespace feynjit::reweight {
namespace {

/// MadGraph's own examples explain themselves after a '!'.
bool starts_comment(char c) { return c == '#' || c == '!'; }
bool ends_command(char c) { return c == ';' || starts_comment(c); }
bool ends_word(char c) { return is_space(c) || ends_command(c); }
bool is_quote(char c) { return c == '"' || c == '\''; }

class Scanner {
 public:
  Scanner(std::string_view line, const Location& where) : rest_(line), where_(where) {}

  std::vector<Command> commands() {
    std::vector<Command> all;
    for (;;) {
      if (!at_end_of_command()) all.push_back(command());
      if (!at_end_of_command())
        throw UserError(where_, "did not expect '{:.40}' after the quoted path", rest_);
      if (!rest_.starts_with(';')) return all;
      rest_.remove_prefix(1);
    }
  }

 private:
  /// Skips blanks.
  bool at_end_of_command() {
    rest_ = trim(rest_);
    return rest_.empty() || ends_command(rest_[0]);
  }

  std::string_view take_until(bool (*is_end)(char)) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if(rest_, is_end));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  Command command() {
    if (is_quote(rest_[0])) return {Command::Kind::path, quoted()};
    std::string verb(take_until(ends_word));
    if (lower_case(verb) != "launch")
      return {Command::Kind::other, std::string(trim(verb.append(take_until(ends_command))))};
    Command launch{Command::Kind::launch};
    while (!at_end_of_command()) launch.options.push_back(option());
    return launch;
  }

  /// A quote opens only at the start of the option or of its value, so an apostrophe stays what it is.
  std::string option() {
    std::string text;
    if (!is_quote(rest_[0])) text = take_until([](char c) { return c == '=' || ends_word(c); });
    if (rest_.starts_with('=')) {
      text += '=';
      rest_.remove_prefix(1);
    }
    if (!rest_.empty() && is_quote(rest_[0])) return text + quoted();
    text += take_until(ends_word);
    if (!rest_.empty() && starts_comment(rest_[0])) {
      throw UserError(
          where_,
          "a '{}' follows '{}'; put the text in quotes to keep it, or a blank before it to start a "
          "comment",
          rest_[0], text);
    }
    return text;
  }

  std::string quoted() {
    for (std::size_t end = 0; (end = rest_.find(rest_[0], end + 1)) != std::string_view::npos;) {
      if (end + 1 < rest_.size() && !ends_word(rest_[end + 1])) continue;
      std::string text(rest_.substr(1, end - 1));
      rest_.remove_prefix(end + 1);
      return text;
    }
    throw UserError(where_, "the quote in {:.40} is not closed; end the text with another {}", rest_,
                    rest_[0]);
  }

  std::string_view rest_;
  const Location& where_;
};

}  // namespace

std::vector<Command> split_commands(std::string_view line, const Location& where) {
  return Scanner(line, where).commands();
}

}  // namespace feynjit::reweight
