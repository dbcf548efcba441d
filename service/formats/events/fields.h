// Cuts a table's line into fields, and reads the numbers in them.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

/// Fields are separated by semicolons, commas or blanks, and lose their quotes. Empty ones at the end of the
/// line are dropped, but count in the result. `fields` is overwritten, so that its memory serves every line.
std::size_t split_fields(std::string_view line, std::vector<std::string_view>& fields);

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
