#include "service/formats/numbering/fortran_source.h"

#include <fmt/format.h>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

std::vector<int> values_of(const CompactStatement& statement) {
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
  const std::string source = read_text_file(file);
  // The preprocessor's lines are left blank, so that the others keep their numbers.
  std::string text;
  for (const std::string_view line : split_lines(source))
    text.append(line.starts_with('#') ? "" : line) += '\n';
  statements_ = split_fortran(text, name_);
}

int FortranSource::constant(std::string_view name) const {
  constexpr std::string_view keyword = "parameter(";
  for (const CompactStatement& statement : statements_) {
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
  for (const CompactStatement& statement : source.statements()) {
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
