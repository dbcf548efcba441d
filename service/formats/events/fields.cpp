#include "service/formats/events/fields.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string>

#include "ir/support/text.h"

namespace feynjit {
namespace {

constexpr auto npos = std::string_view::npos;

/// Taken for a comment, such a cell in the first column would drop its event without a word.
bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array errors = {"#N/A",   "#DIV/0!", "#VALUE!", "#NUM!",  "#REF!",   "#NAME?",
                                 "#NULL!", "#NV",     "#WERT!",  "#ZAHL!", "#BEZUG!", "#SPILL!"};
  return std::ranges::any_of(errors, [text](const char* error) { return text.starts_with(error); });
}

std::size_t find_comment(std::string_view text) {
  const std::size_t sign = std::min(text.find('#'), text.find('!'));
  return sign == npos || is_spreadsheet_error(text.substr(sign)) ? npos : sign;
}

/// A quote within quotes is doubled.
std::size_t find_closing_quote(std::string_view cell) {
  std::size_t end = cell.find(cell.front(), 1);
  while (end != npos && cell.substr(end + 1).starts_with(cell.front()))
    end = cell.find(cell.front(), end + 2);
  return end;
}

std::size_t find_separator(std::string_view line, std::size_t from, char separator) {
  if (separator != ' ') return std::min(line.find(separator, from), line.size());
  while (from < line.size() && !is_space(line[from])) ++from;
  return from;
}

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (stop != text.data() + text.size() || error == std::errc::invalid_argument) return std::nullopt;
  // from_chars gives no value beyond a double's range, where zero or infinity is wanted.
  return error == std::errc{} ? value : std::strtod(std::string(text).c_str(), nullptr);
}

/// "1,500" and "-12,345" may; "0,118", "1,5" and "1234,567" may not.
bool may_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.front() != '0' && number.size() == comma + 4 &&
         std::ranges::all_of(number.substr(comma + 1), is_digit);
}

}  // namespace

void Fields::split(std::string_view line, const Dialect& dialect) {
  cells.clear();
  has_open_quote = false;
  const bool has_blanks = dialect.separator == ' ';
  const bool has_sign = line.find('#') != npos || line.find('!') != npos;
  for (bool is_last = false; !is_last;) {
    while (!line.empty() && is_space(line.front()) && (has_blanks || line.front() != dialect.separator))
      line.remove_prefix(1);
    std::size_t quoted = 0;
    if (line.starts_with(dialect.quote)) {
      const std::size_t closing = find_closing_quote(line);
      has_open_quote = closing == npos;
      quoted = has_open_quote ? line.size() : closing + 1;
    }
    std::size_t end = find_separator(line, quoted, dialect.separator);
    is_last = end == line.size();
    if (has_sign &&
        (has_blanks || cells.size() >= dialect.is_text.size() || !dialect.is_text[cells.size()])) {
      if (const std::size_t sign = find_comment(line.substr(quoted, end - quoted)); sign != npos) {
        end = quoted + sign;
        is_last = true;
      }
    }
    const std::string_view cell = trim(line.substr(0, end));
    const bool is_in_quotes = quoted > 0 && cell.size() == quoted && !has_open_quote;
    if (!cell.empty() || !has_blanks) cells.push_back(is_in_quotes ? trim(cell.substr(1, quoted - 2)) : cell);
    if (!is_last) line.remove_prefix(end + 1);
  }
  count = cells.size();
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::size_t Fields::numbers() const {
  return std::ranges::count_if(cells, [](std::string_view cell) { return parse_field(cell).has_value(); });
}

std::optional<std::string_view> whole_line_comment(std::string_view line) {
  line = trim(line);
  if ((!line.starts_with('#') && !line.starts_with('!')) || is_spreadsheet_error(line)) return std::nullopt;
  return line.substr(std::min(line.find_first_not_of("#!"), line.size()));
}

std::optional<double> parse_field(std::string_view field) {
  if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
  if (const auto value = parse_plain(field)) return value;
  std::string respelled(field);
  constexpr std::string_view minus_sign = "\u2212";
  for (std::size_t at = 0; (at = respelled.find(minus_sign, at)) != npos;)
    respelled.replace(at, minus_sign.size(), "-");
  std::ranges::replace(respelled, ',', '.');
  std::ranges::replace_if(respelled, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return parse_plain(respelled);
}

void DecimalMarks::check(std::span<const std::string_view> numbers, const Location& where) {
  std::string_view doubtful;
  for (const std::string_view number : numbers) {
    has_point_ = has_point_ || number.find('.') != npos;
    if (number.find(',') == npos) continue;
    if (may_group_thousands(number)) {
      doubtful = number;
    } else {
      has_decimal_comma_ = true;
    }
  }
  if (!doubtful.empty() && !has_decimal_comma_) {
    throw UserError(
        where,
        "the comma in '{}' may mark decimals or thousands; write decimal points, and do not group digits",
        doubtful);
  }
  if (has_point_ && has_decimal_comma_) {
    throw UserError(
        where, "the table has both decimal points and decimal commas; use one kind, and do not group digits");
  }
}

}  // namespace feynjit
