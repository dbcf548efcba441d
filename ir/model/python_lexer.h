// The tokens of Python 2 and 3, for a model's files and for the formulas in them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/support/error.h"

namespace feynjit {

struct PythonToken {
  enum class Kind : std::uint8_t { name, number, string, symbol, newline, end };
  Kind kind = Kind::end;
  std::string_view text;  ///< a string's is what stands between its quotes
  bool raw = false;       ///< a string in which backslashes stand for themselves
  int line = 1;
  int column = 0;  ///< from 0, with tab stops every 8

  /// Whether it is that keyword or symbol.
  [[nodiscard]] bool is(std::string_view word) const { return kind != Kind::string && text == word; }
  /// A string with its escapes resolved.
  [[nodiscard]] std::string unescaped() const;
  /// For messages.
  [[nodiscard]] std::string describe() const;
};

class PythonLexer {
 public:
  /// In a file, a line break outside brackets is a token. A formula has none, and lies wholly at `where`.
  enum class Mode : std::uint8_t { file, formula };

  /// `text` must outlive the tokens. Its lines end in LF.
  PythonLexer(std::string_view text, Mode mode, Location where);

  [[nodiscard]] const PythonToken& peek() const { return token_; }
  PythonToken take();
  /// Takes the next token if it is that keyword or symbol.
  bool accept(std::string_view word);
  /// The token after the next.
  [[nodiscard]] PythonToken peek_second();
  /// Of the next token.
  [[nodiscard]] Location where() const;

 private:
  struct Cursor {
    std::size_t offset = 0;
    int line = 1, column = 0, brackets = 0;
  };

  [[nodiscard]] char at(std::size_t ahead) const;
  void advance(std::size_t count);
  void skip_blanks();
  PythonToken scan();
  void scan_string(PythonToken& token);
  [[nodiscard]] std::size_t number_length() const;
  std::size_t symbol_length();

  std::string_view text_;
  Mode mode_;
  Location where_;
  Cursor cursor_;
  PythonToken token_;
};

}  // namespace feynjit
