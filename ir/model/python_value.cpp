#include "ir/model/python_value.h"

#include <cmath>
#include <limits>

namespace feynjit {

using ValueKind = PythonValue::Kind;

void UfoObject::set(std::string_view field, const PythonValue& value) {
  std::erase_if(fields, [field](const auto& entry) { return entry.first == field; });
  fields.emplace_back(field, value);
}

const PythonValue* UfoObject::find(std::string_view field) const {
  for (const auto& [name, value] : fields)
    if (name == field && value.kind != ValueKind::none) return &value;
  return nullptr;
}

const PythonValue& UfoObject::get(std::string_view field) const {
  const PythonValue* value = find(field);
  if (value == nullptr) throw UserError(where, "this {} has no '{}'", type, field);
  return *value;
}

void UfoObject::require(bool holds, std::string_view field, const PythonValue& value,
                        std::string_view wanted) const {
  if (holds) return;
  if (value.kind == ValueKind::unknown)
    throw UserError(where,
                    "'{}' of this {} uses '{}', which is not defined, or only by running the model's code",
                    field, type, value.text);
  throw UserError(where, "'{}' of this {} should hold {}", field, type, wanted);
}

double UfoObject::number(std::string_view field) const {
  const PythonValue& value = get(field);
  require(value.kind == ValueKind::number && std::isfinite(value.number), field, value, "a real number");
  return value.number;
}

bool UfoObject::flag(std::string_view field, bool otherwise) const {
  return find(field) != nullptr ? number(field) != 0 : otherwise;
}

std::span<const PythonValue> UfoObject::dictionary(std::string_view field) const {
  const PythonValue& value = get(field);
  require(value.kind == ValueKind::dictionary, field, value, "a dictionary");
  return value.items;
}

std::string_view UfoObject::text(std::string_view field, const PythonValue& value) const {
  require(value.kind == ValueKind::string, field, value, "a string");
  return value.text;
}

int UfoObject::integer(std::string_view field, const PythonValue& value) const {
  require(value.kind == ValueKind::number && value.number == std::round(value.number) &&
              std::abs(value.number) <= std::numeric_limits<int>::max(),
          field, value, "a whole number");
  return static_cast<int>(value.number);
}

const UfoObject& UfoObject::object(std::string_view field, const PythonValue& value,
                                   std::string_view wanted_type) const {
  require(value.kind == ValueKind::object && value.object->type == wanted_type, field, value, wanted_type);
  return *value.object;
}

std::span<const PythonValue> UfoObject::as_list(const PythonValue& value) {
  return value.kind == ValueKind::list ? value.items : std::span(&value, 1);
}

}  // namespace feynjit
