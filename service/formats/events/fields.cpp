#include "service/formats/events/fields.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>

#include "ir/support/text.h"

namespace feynjit {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view without_quotes(std::string_view text) {
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') return text;
  return trim(text.substr(1, text.size() - 2));
}

template <class IsSeparator>
void split_outside_quotes(std::string_view line, IsSeparator is_separator,
                          std::vector<std::string_view>& fields) {
  fields.clear();
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') quoted = !quoted;
    if (quoted || !is_separator(line[i])) continue;
    fields.push_back(line.substr(start, i - start));
    start = i + 1;
  }
  fields.push_back(line.substr(start));
}

void split_at_blanks(std::string_view line, std::vector<std::string_view>& fields) {
  split_outside_quotes(line, [](char c) { return is_space(c); }, fields);
  std::erase(fields, std::string_view{});
}

/// False for "1,5 2,5", where the commas are decimal marks.
bool commas_separate(std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [](std::string_view word) {
    return word.starts_with(',') || word.ends_with(',') || word.find(',') != word.rfind(',');
  });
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

std::size_t split_fields(std::string_view line, std::vector<std::string_view>& fields) {
  if (line.find(';') != npos) {
    split_outside_quotes(line, [](char c) { return c == ';'; }, fields);
  } else {
    split_at_blanks(line, fields);
    if (line.find(',') != npos && commas_separate(fields)) {
      split_outside_quotes(line, [](char c) { return c == ','; }, fields);
    }
  }
  for (std::string_view& field : fields) field = without_quotes(trim(field));
  const std::size_t count = fields.size();
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return count;
}

std::optional<double> parse_field(std::string_view field) {
  if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
  if (const auto value = parse_plain(field)) return value;
  std::string respelled(field);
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
