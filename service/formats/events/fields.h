// Cuts a table's line into fields, and reads the numbers in them.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

/// How the lines of one table are cut.
struct Dialect {
  char separator = ' ';  ///< a blank stands for any run of blanks and tabs
  char quote = '"';
  /// In these columns a '#' or a '!' is text, and begins no comment. Never so between blanks.
  std::vector<bool> is_text;
};

/// Where several fit a line equally well, the first is meant.
constexpr std::string_view separators = ";,| \t";

/// A line, cut. Its memory serves the next line too.
struct Fields {
  std::vector<std::string_view>
      cells;                    ///< without their quotes and padding, and without empty ones at the end
  std::size_t count = 0;        ///< with those
  bool has_open_quote = false;  ///< the last cell may go on in the next line

  void split(std::string_view line, const Dialect& dialect);
  [[nodiscard]] std::size_t numbers() const;
};

/// What follows the sign, if the whole line is a comment.
std::optional<std::string_view> whole_line_comment(std::string_view line);

/// A number with a decimal point or comma, and an E or D exponent; also "nan" and "inf".
std::optional<double> parse_field(std::string_view field);

/// Makes sure that no comma or point in a table groups thousands, which would be misread as decimals.
class DecimalMarks {
 public:
  /// Throws UserError if the table has used both marks, or if nothing yet tells what "1,500" means.
  void check(std::span<const std::string_view> numbers, const Location& where);

 private:
  bool has_point_ = false;
  bool has_decimal_comma_ = false;
};

}  // namespace feynjit
