#include "ir/model/python_lexer.h"

#include <utility>

#include "ir/support/text.h"

namespace feynjit {
namespace {

using Token = PythonToken::Kind;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_quote(char c) { return c == '\'' || c == '"'; }

bool is_string_prefix(std::string_view word) {
  return word.size() <= 2 && word.find_first_not_of("rRuUbB") == std::string_view::npos;
}

}  // namespace

std::string PythonToken::unescaped() const {
  if (raw || text.find('\\') == std::string_view::npos) return std::string(text);
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      result += text[i];
      continue;
    }
    const char escaped = text[++i];
    if (escaped == 'n' || escaped == 't') {
      result += escaped == 'n' ? '\n' : '\t';
    } else if (escaped != '\n') {
      if (escaped != '\\' && !is_quote(escaped)) result += '\\';
      result += escaped;
    }
  }
  return result;
}

std::string PythonToken::describe() const {
  if (kind == Token::end) return "the end of the text";
  if (kind == Token::newline) return "the end of the line";
  return kind == Token::string ? "a string" : fmt::format("'{}'", text);
}

PythonLexer::PythonLexer(std::string_view text, Mode mode, Location where)
    : text_(text), mode_(mode), where_(std::move(where)) {
  take();
}

PythonToken PythonLexer::take() { return std::exchange(token_, scan()); }

bool PythonLexer::accept(std::string_view word) {
  if (!token_.is(word)) return false;
  take();
  return true;
}

PythonToken PythonLexer::peek_second() {
  const Cursor saved = cursor_;
  const PythonToken second = scan();
  cursor_ = saved;
  return second;
}

Location PythonLexer::where() const {
  return mode_ == Mode::file ? Location{where_.file, token_.line} : where_;
}

char PythonLexer::at(std::size_t ahead) const {
  return cursor_.offset + ahead < text_.size() ? text_[cursor_.offset + ahead] : '\0';
}

void PythonLexer::advance(std::size_t count) {
  constexpr int tab_stop = 8;
  for (; count > 0 && cursor_.offset < text_.size(); --count) {
    const char c = text_[cursor_.offset++];
    cursor_.column += c == '\t' ? tab_stop - (cursor_.column % tab_stop) : 1;
    if (c != '\n') continue;
    ++cursor_.line;
    cursor_.column = 0;
  }
}

void PythonLexer::skip_blanks() {
  for (;;) {
    if (at(0) == '\n' && mode_ == Mode::file && cursor_.brackets == 0) return;
    if (at(0) == '#') {
      while (at(0) != '\n' && at(0) != '\0') advance(1);
    } else if (at(0) == '\\' && at(1) == '\n') {
      advance(2);
    } else if (is_space(at(0))) {
      advance(1);
    } else {
      return;
    }
  }
}

PythonToken PythonLexer::scan() {
  skip_blanks();
  PythonToken token;
  token.line = cursor_.line;
  token.column = cursor_.column;
  if (cursor_.offset == text_.size()) return token;

  std::size_t length = 0;
  while (is_letter(at(length)) || (length > 0 && is_digit(at(length)))) ++length;
  const std::string_view word = text_.substr(cursor_.offset, length);
  if (is_quote(at(length)) && is_string_prefix(word)) {
    token.raw = word.find_first_of("rR") != std::string_view::npos;
    advance(length);
    scan_string(token);
    return token;
  }
  if (length > 0) {
    token.kind = Token::name;
  } else if (is_digit(at(0)) || (at(0) == '.' && is_digit(at(1)))) {
    token.kind = Token::number;
    length = number_length();
  } else {
    token.kind = at(0) == '\n' ? Token::newline : Token::symbol;
    length = symbol_length();
  }
  token.text = text_.substr(cursor_.offset, length);
  advance(length);
  if (token.kind == Token::number && (at(0) == 'L' || at(0) == 'l')) advance(1);  // Python 2's long integers
  return token;
}

void PythonLexer::scan_string(PythonToken& token) {
  const bool triple = at(1) == at(0) && at(2) == at(0);
  const std::string_view quotes = text_.substr(cursor_.offset, triple ? 3 : 1);
  advance(quotes.size());
  const std::size_t start = cursor_.offset;
  while (at(0) != quotes[0] || !text_.substr(cursor_.offset).starts_with(quotes)) {
    if (cursor_.offset == text_.size() || (at(0) == '\n' && !triple))
      throw UserError(mode_ == Mode::file ? Location{where_.file, token.line} : where_,
                      "a string lacks its closing quote");
    advance(at(0) == '\\' ? 2 : 1);
  }
  token.kind = Token::string;
  token.text = text_.substr(start, cursor_.offset - start);
  advance(quotes.size());
}

std::size_t PythonLexer::number_length() const {
  const auto after_digits = [this](std::size_t from) {
    while (is_digit(at(from))) ++from;
    return from;
  };
  std::size_t length = after_digits(0);
  if (at(length) == '.') length = after_digits(length + 1);
  if (at(length) == 'e' || at(length) == 'E') {
    const std::size_t digits = length + (at(length + 1) == '+' || at(length + 1) == '-' ? 2 : 1);
    if (is_digit(at(digits))) length = after_digits(digits);
  }
  return at(length) == 'j' || at(length) == 'J' ? length + 1 : length;
}

std::size_t PythonLexer::symbol_length() {
  const char c = at(0);
  if (c == '(' || c == '[' || c == '{') ++cursor_.brackets;
  if ((c == ')' || c == ']' || c == '}') && cursor_.brackets > 0) --cursor_.brackets;
  const std::string_view pair = text_.substr(cursor_.offset, 2);
  for (const std::string_view symbol : {"**", "//", "==", "!=", "<>", "<=", ">=", "+="})
    if (pair == symbol) return 2;
  std::size_t length = 1;  // a character beyond ASCII stays whole, so that a message can show it
  while ((c & '\x80') != 0 && (at(length) & '\x80') != 0) ++length;
  return length;
}

}  // namespace feynjit
