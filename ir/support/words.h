// The words for the values of options.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "ir/support/error.h"

namespace feynjit {

/// A whole number within the limits, in digits or as "1e6". `option` is for the message.
std::uint64_t parse_in_range(std::string_view option, std::string_view word, std::uint64_t least,
                             std::uint64_t most);

template <class Value>
struct Words {
  std::vector<std::pair<std::string_view, Value>> known;

  /// "cpu|cuda|hip|interpreter"
  [[nodiscard]] std::string list() const {
    std::vector<std::string_view> names;
    for (const auto& entry : known) names.push_back(entry.first);
    return fmt::format("{}", fmt::join(names, "|"));
  }

  [[nodiscard]] std::string word_for(Value value) const {
    for (const auto& entry : known) {
      if (entry.second == value) return std::string(entry.first);
    }
    throw InternalError(__FILE__, __LINE__, "every value has a word");
  }

  [[nodiscard]] std::optional<Value> find(std::string_view word) const {
    for (const auto& entry : known) {
      if (entry.first == word) return entry.second;
    }
    return std::nullopt;
  }

  /// `option` is for the message.
  [[nodiscard]] Value parse(std::string_view option, std::string_view word) const {
    if (const std::optional<Value> value = find(word)) return *value;
    throw UserError({}, "{}: '{}' is not one of {}", option, word, list());
  }
};

/// Stands in for the words of a count. Zero, or "auto", leaves the choice open.
template <class Number>
struct Counts {
  Number most = std::numeric_limits<Number>::max();

  [[nodiscard]] std::string list() const { return "N|auto"; }
  [[nodiscard]] std::string word_for(Number number) const {
    return number == 0 ? "auto" : std::to_string(number);
  }
  [[nodiscard]] Number parse(std::string_view option, std::string_view word) const {
    return word == "auto" ? 0 : static_cast<Number>(parse_in_range(option, word, 1, most));
  }
};

}  // namespace feynjit
