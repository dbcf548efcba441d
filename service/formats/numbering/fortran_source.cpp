#include "service/formats/numbering/fortran_source.h"

#include <fmt/format.h>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

bool is_comment(std::string_view line) {
  return trim(line).empty() || std::string_view("cC*#").find(line.front()) != std::string_view::npos ||
         trim(line).starts_with('!');
}

constexpr std::size_t continuation_column = 5;

bool is_continuation(std::string_view line) {
  return line.find_first_not_of(' ') == continuation_column && !is_space(line[continuation_column]);
}

std::string squeezed(std::string_view line) {
  std::string text = lower_case(line.substr(0, line.find('!')));
  std::erase_if(text, is_space);
  return text;
}

std::vector<int> values_of(const FortranStatement& statement) {
  const std::vector<std::string_view> parts = split(statement.text, '/');
  if (parts.size() != 3 || !parts.back().empty())
    throw UserError(statement.where, "expected one list of values between slashes in this DATA statement");
  std::vector<int> values;
  for (const std::string_view word : split(parts[1], ',')) {
    const std::optional<int> value = word == ".true." ? 1 : word == ".false." ? 0 : parse_int(word);
    if (!value) throw UserError(statement.where, "'{:.40}' is neither a whole number nor a logical", word);
    values.push_back(*value);
  }
  return values;
}

}  // namespace

FortranSource::FortranSource(const std::filesystem::path& file) : name_(file.string()) {
  const std::string text = read_text_file(file);
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (is_continuation(line) && !statements_.empty()) {
      statements_.back().text += squeezed(line.substr(continuation_column + 1));
    } else if (!is_comment(line)) {
      statements_.push_back({squeezed(line), {name_, number}});
    }
  }
}

int FortranSource::constant(std::string_view name) const {
  constexpr std::string_view keyword = "parameter(";
  for (const FortranStatement& statement : statements_) {
    const std::string_view text = statement.text;
    if (!text.starts_with(keyword) || !text.ends_with(')')) continue;
    for (const std::string_view item :
         split(text.substr(keyword.size(), text.size() - keyword.size() - 1), ',')) {
      const std::vector<std::string_view> sides = split(item, '=');
      if (sides.size() != 2 || sides[0] != name) continue;
      if (const auto value = parse_int(sides[1]); value && *value > 0) return *value;
      throw UserError(statement.where, "expected a positive whole number for {}", name);
    }
  }
  throw UserError({name_}, "no PARAMETER statement sets {}", name);
}

FortranArray::FortranArray(const FortranSource& source, std::string_view name)
    : file_(source.name()), name_(name) {
  for (const FortranStatement& statement : source.statements()) {
    std::string_view text = statement.text;
    if (!text.starts_with("data")) continue;
    text.remove_prefix(text.starts_with("data(") ? 5 : 4);
    if (text.substr(0, text.find_first_of("(/")) != name) continue;
    text.remove_prefix(name.size());
    Subscripts subscripts;
    if (text.starts_with('(')) {
      for (const std::string_view word : split(text.substr(1, text.find(')') - 1), ','))
        if (const auto subscript = parse_int(word)) subscripts.push_back(*subscript);
    }
    // A long row may come in several statements.
    Row& row = rows_.try_emplace(subscripts, Row{{}, statement.where}).first->second;
    const std::vector<int> values = values_of(statement);
    row.values.insert(row.values.end(), values.begin(), values.end());
  }
}

const FortranArray::Row& FortranArray::row(const Subscripts& subscripts, std::size_t length) const {
  const auto found = rows_.find(subscripts);
  if (found == rows_.end())
    throw UserError({file_}, "no DATA statement sets {}({})", name_, fmt::join(subscripts, ","));
  const Row& row = found->second;
  if (row.values.size() != length)
    throw UserError(row.where, "expected {} values for {}, and found {}", length, name_, row.values.size());
  return row;
}

}  // namespace feynjit
