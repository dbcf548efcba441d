#include "ir/cards/run_card.h"

#include <algorithm>
#include <cmath>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

std::optional<double> parse_factor(std::string_view text) {
  const double scale = text.ends_with('k') ? 1e3 : text.ends_with('M') ? 1e6 : 1;
  if (scale != 1) text.remove_suffix(1);
  const std::optional<double> value = parse_double(text);
  return value ? std::optional(*value * scale) : std::nullopt;
}

std::optional<double> parse_product(std::string_view text) {
  double product = 1;
  for (char operation = '*';;) {
    const std::size_t end = text.find_first_of("*/");
    const std::optional<double> factor = parse_factor(trim(text.substr(0, end)));
    if (!factor) return std::nullopt;
    product = operation == '*' ? product * *factor : product / *factor;
    if (!std::isfinite(product)) return std::nullopt;
    if (end == std::string_view::npos) return product;
    operation = text[end];
    text.remove_prefix(end + 1);
  }
}

}  // namespace

RunCard::RunCard(std::string_view text, const Location& start) : file_(start.file) {
  int number = std::max(start.line, 1) - 1;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string entry = with_plain_spaces(line.substr(0, line.find_first_of("#!")));
    const std::size_t sign = entry.rfind('=');
    if (sign == std::string::npos) continue;
    const std::string_view view = entry;
    entries_[lower_case(trim(view.substr(sign + 1)))] = {std::string(trim(view.substr(0, sign))), number};
  }
}

std::optional<std::string> RunCard::text(std::string_view name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return std::nullopt;
  const std::string& value = found->second.value;
  const bool is_quoted =
      value.size() > 1 && (value[0] == '\'' || value[0] == '"') && value.back() == value[0];
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

std::optional<double> RunCard::number(std::string_view name) const {
  const std::optional<std::string> value = text(name);
  if (!value) return std::nullopt;
  if (const std::optional<double> product = parse_product(*value)) return product;
  throw UserError(where(name), "expected a number for {}, and found '{:.40}'", name, *value);
}

std::optional<std::vector<int>> RunCard::integers(std::string_view name) const {
  const std::optional<std::string> value = text(name);
  if (!value) return std::nullopt;
  std::string words = *value;
  std::ranges::replace_if(
      words, [](char c) { return std::string_view("[](),'\"").find(c) != std::string_view::npos; }, ' ');
  std::vector<int> numbers;
  for (const std::string_view word : split_words(words)) {
    const std::optional<int> integer = parse_int(word);
    if (!integer)
      throw UserError(where(name), "expected whole numbers for {}, and found '{:.40}'", name, *value);
    numbers.push_back(*integer);
  }
  return numbers;
}

Location RunCard::where(std::string_view name) const {
  const auto found = entries_.find(name);
  return {file_, found == entries_.end() ? 0 : found->second.line};
}

RunCard read_run_card(const std::filesystem::path& file) {
  return {read_text_file(file, largest_process_card), {file.string()}};
}

}  // namespace feynjit
