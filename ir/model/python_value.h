// The values that a model's files can build without running any code.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

struct UfoObject;

/// A view into the UfoObjects that made it.
struct PythonValue {
  enum class Kind : std::uint8_t {
    none,
    number,
    string,
    list,        ///< or a tuple
    dictionary,  ///< `items` are keys and values in turn
    object,
    module,   ///< `text` is its name
    unknown,  ///< only running the file would tell; `text` is the name that caused this
  };
  Kind kind = Kind::none;
  double number = 0;
  std::string_view text{};
  std::span<const PythonValue> items{};
  UfoObject* object = nullptr;
};

/// What a call such as `Particle(name = 'g', ...)` makes. The accessors throw UserError for a field that is
/// missing or of another kind.
struct UfoObject {
  std::string_view type;
  std::vector<std::pair<std::string_view, PythonValue>> fields;
  Location where;

  void set(std::string_view field, const PythonValue& value);
  /// Null if the field is missing or None.
  [[nodiscard]] const PythonValue* find(std::string_view field) const;
  [[nodiscard]] const PythonValue& get(std::string_view field) const;

  [[nodiscard]] std::string_view text(std::string_view field) const { return text(field, get(field)); }
  [[nodiscard]] double number(std::string_view field) const;
  [[nodiscard]] int integer(std::string_view field) const { return integer(field, get(field)); }
  [[nodiscard]] bool flag(std::string_view field, bool otherwise) const;
  /// A single value counts as a list of one: models write `('z')` for `('z',)`.
  [[nodiscard]] std::span<const PythonValue> list(std::string_view field) const {
    return as_list(get(field));
  }
  [[nodiscard]] std::span<const PythonValue> dictionary(std::string_view field) const;

  // The same for a `value` found inside the field.
  [[nodiscard]] std::string_view text(std::string_view field, const PythonValue& value) const;
  [[nodiscard]] int integer(std::string_view field, const PythonValue& value) const;
  [[nodiscard]] const UfoObject& object(std::string_view field, const PythonValue& value,
                                        std::string_view wanted_type) const;
  static std::span<const PythonValue> as_list(const PythonValue& value);

 private:
  void require(bool holds, std::string_view field, const PythonValue& value, std::string_view wanted) const;
};

}  // namespace feynjit
