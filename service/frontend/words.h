// The words of options, and the values that they stand for. Reports use the same words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "service/core/summary.h"

namespace feynjit {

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

  [[nodiscard]] Value parse(std::string_view option, std::string_view word) const {
    for (const auto& entry : known) {
      if (entry.first == word) return entry.second;
    }
    throw UserError({}, "{}: '{}' is not one of {}", option, word, list());
  }
};

const Words<Backend>& backend_words();
const Words<Precision>& precision_words();
const Words<ColourSum>& colour_sum_words();
const Words<Switch>& switch_words();
const Words<Fusion>& fusion_words();
const Words<Stage>& stage_words();

/// A whole number within the limits, in digits or as "1e6". `option` is for the message.
std::uint64_t parse_in_range(std::string_view option, std::string_view word, std::uint64_t least,
                             std::uint64_t most);
/// "on" or "off".
bool parse_flag(std::string_view option, std::string_view word);
/// A finite number above zero.
double parse_positive(std::string_view option, std::string_view word);
/// "0", "0,2", or "all", which gives an empty list.
std::vector<int> parse_devices(std::string_view option, std::string_view word);

}  // namespace feynjit
