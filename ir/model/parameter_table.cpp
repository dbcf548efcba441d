#include "ir/model/parameter_table.h"

#include <utility>

#include "ir/support/text.h"

namespace feynjit {

int ParameterTable::add(Parameter parameter) {
  const int index = static_cast<int>(entries.size());
  if (!by_name.emplace(parameter.name, index).second)
    throw UserError(parameter.where, "the parameter '{}' is defined twice", parameter.name);
  entries.push_back(std::move(parameter));
  return index;
}

std::optional<int> ParameterTable::find(const std::string& name) const {
  const auto found = by_name.find(name);
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> ParameterTable::find_in_any_case(std::string_view name) const {
  if (const auto exact = find(std::string(name))) return exact;
  const std::string wanted = lower_case(name);
  for (int i = 0; std::cmp_less(i, entries.size()); ++i)
    if (lower_case(entries[i].name) == wanted) return i;
  return std::nullopt;
}

std::vector<double> ParameterTable::defaults() const {
  std::vector<double> values;
  values.reserve(entries.size());
  for (const Parameter& parameter : entries) values.push_back(parameter.value);
  return values;
}

}  // namespace feynjit
