#include "ir/cards/statements.h"

#include <algorithm>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

constexpr std::size_t max_statements = 10'000;

/// MadGraph, run from its sources, writes a terminal's colour codes round some comments of a card.
std::string without_colour_codes(std::string_view line) {
  constexpr std::string_view opening = "\x1B[";
  std::string plain;
  for (std::size_t start = 0; (start = line.find(opening)) != std::string_view::npos;) {
    const std::size_t end = line.find_first_not_of("0123456789;", start + opening.size());
    if (end == std::string_view::npos || line[end] != 'm') break;
    plain += line.substr(0, start);
    line.remove_prefix(end + 1);
  }
  return plain.append(line);
}

void add_statements(std::string_view coloured, const Location& where, std::vector<Statement>& statements) {
  const std::string plain = without_colour_codes(coloured);
  const std::string_view line = plain;
  for (const std::string_view piece : split(line.substr(0, line.find('#')), ';')) {
    const std::string_view text = trim(piece);
    if (text.empty()) continue;
    if (statements.size() == max_statements)
      throw UserError(where, "the card has more than {} commands, which is the limit", max_statements);
    Statement statement{"", std::string(text), where, static_cast<int>(text.data() - line.data()) + 1};
    statement.text = text;
    statement.command = take_keyword(statement);
    statements.push_back(std::move(statement));
  }
}

}  // namespace

std::vector<Statement> split_statements(std::string_view text, const std::string& name) {
  check_text_size(text, name, largest_process_card);
  std::vector<Statement> statements;
  std::string joined;
  Location where{name, 1};
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::size_t start = joined.size();
    joined += with_plain_spaces(line);
    // MadGraph breaks long lines anywhere, even inside a word, so no space is put in.
    if (trim(std::string_view(joined).substr(start)).ends_with('\\')) {
      joined.erase(joined.rfind('\\'));
      continue;
    }
    add_statements(joined, where, statements);
    joined.clear();
    where.line = number + 1;
  }
  add_statements(joined, where, statements);
  return statements;
}

std::string join_statements(const std::vector<Statement>& statements) {
  std::string text;
  for (int line = 1; const Statement& statement : statements) {
    for (; line < statement.where.line; ++line) text += '\n';
    text += fmt::format("{} {};", statement.command, statement.arguments);
  }
  return text;
}

std::string take_keyword(Statement& statement) {
  std::string& text = statement.arguments;
  const auto end = std::ranges::find_if(text, is_space);
  const auto next = std::find_if_not(end, text.end(), is_space);
  std::string keyword = lower_case({text.begin(), end});
  statement.column += static_cast<int>(next - text.begin());
  text.erase(text.begin(), next);
  return keyword;
}

bool adds_model(Statement statement) {
  return statement.command == "add" && take_keyword(statement) == "model";
}

void require_ascii(const Statement& statement) {
  const auto is_plain = [](char c) { return is_space(c) || (c >= ' ' && c <= '~'); };
  const std::string& text = statement.arguments;
  const auto first = std::ranges::find_if_not(text, is_plain);
  if (first == text.end()) return;
  throw UserError(statement.where,
                  "'{}' in column {} is not an ASCII character; if it looks like one, type it anew",
                  std::string(first, std::find_if(first, text.end(), is_plain)),
                  statement.column + (first - text.begin()));
}

}  // namespace feynjit
