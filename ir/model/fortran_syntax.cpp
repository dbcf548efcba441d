#include "ir/model/fortran_syntax.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "ir/support/text.h"

namespace feynjit {
namespace {

bool is_in_fortran_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> fortran_operators = {
    {{".eq.", "=="},
     {".ne.", "!="},
     {"/=", "!="},
     {".lt.", "<"},
     {".le.", "<="},
     {".gt.", ">"},
     {".ge.", ">="},
     {".and.", " and "},
     {".or.", " or "},
     {".not.", " not "},
     {".true.", "1"},
     {".false.", "0"}}};

auto operator_at(std::string_view text) {
  return std::ranges::find_if(fortran_operators,
                              [text](const auto& each) { return text.starts_with(each.first); });
}

std::string take_fortran_number(std::string_view& text, const Location& where) {
  std::size_t end = 0;
  const auto skip_one_of = [&](std::string_view letters) {
    const bool found = end < text.size() && letters.find(text[end]) != std::string_view::npos;
    end += found ? 1 : 0;
    return found;
  };
  const auto skip_digits = [&] { end = std::min(text.size(), text.find_first_not_of("0123456789", end)); };
  skip_digits();
  const std::size_t whole = end;
  if (operator_at(text.substr(end)) == fortran_operators.end() && skip_one_of(".")) skip_digits();
  if (skip_one_of("de")) {
    skip_one_of("+-");
    skip_digits();
  }
  std::string literal(text.substr(0, end));
  const bool has_kind = text.substr(end).starts_with("_8");
  text.remove_prefix(end + (has_kind ? 2 : 0));
  if (end == whole) return literal;
  const std::optional<double> value = parse_double(literal);
  if (!value) throw UserError(where, "'{}' is no number", literal);
  const bool is_double = has_kind || literal.find('d') != std::string::npos;
  return fmt::format("{:.17e}", is_double ? *value : static_cast<float>(*value));
}

}  // namespace

std::vector<CompactStatement> split_fortran(std::string_view source, const std::string& file) {
  constexpr std::size_t continuation_column = 5;
  std::vector<CompactStatement> statements;
  for (int number = 0; std::string_view line : split_lines(source)) {
    ++number;
    const bool has_mark =
        line.find_first_not_of(' ') == continuation_column && !is_space(line[continuation_column]);
    const bool continues = has_mark && line[continuation_column] != '0' && !statements.empty();
    if (has_mark) {
      line.remove_prefix(continuation_column + 1);
    } else if (line.find_first_of("cC*") == 0) {
      continue;
    }
    std::string text(line.substr(0, line.find('!')));
    std::erase_if(text, is_space);
    if (text.empty()) continue;
    if (!continues) statements.push_back({.where = {file, number}});
    statements.back().as_written += text;
    statements.back().text += lower_case(text);
  }
  return statements;
}

std::size_t find_outside_parentheses(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (depth == 0 && text[at] == wanted) return at;
    if (text[at] == '(') ++depth;
    if (text[at] == ')') --depth;
  }
  return std::string_view::npos;
}

std::vector<std::string_view> split_fortran_list(std::string_view text) {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    items.push_back(text.substr(0, find_outside_parentheses(text, ',')));
    text.remove_prefix(std::min(text.size(), items.back().size() + 1));
  }
  return items;
}

Expression parse_fortran_expression(std::string_view text, const Location& where) {
  std::string python;
  std::vector<std::size_t> open;  // the place of each parenthesis, or npos for a call's
  for (bool follows_name = false; !text.empty();) {
    const bool is_call = std::exchange(follows_name, false);
    if (const auto* const known = operator_at(text); known != fortran_operators.end()) {
      python += known->second;
      text.remove_prefix(known->first.size());
    } else if (is_digit(text[0]) || text[0] == '.') {
      python += take_fortran_number(text, where);
    } else if (is_in_fortran_name(text[0])) {
      const std::string name(text.begin(), std::ranges::find_if_not(text, is_in_fortran_name));
      python += "_" + name;
      text.remove_prefix(name.size());
      follows_name = true;
    } else {
      if (text[0] == '(') open.push_back(is_call ? std::string::npos : python.size());
      // A pair by itself is a complex number.
      if (text[0] == ',' && !open.empty() && open.back() != std::string::npos)
        python.insert(std::exchange(open.back(), std::string::npos), "_complex");
      if (text[0] == ')' && !open.empty()) open.pop_back();
      python += text[0];
      text.remove_prefix(1);
    }
  }
  return parse_expression(python, where);
}

}  // namespace feynjit
