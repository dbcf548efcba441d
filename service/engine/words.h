// The words for the values of options. Stored tunings hold those here, so none may change.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "ir/support/error.h"
#include "service/engine/options.h"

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

inline const Words<Precision>& precision_words() {
  static const Words<Precision> words{{{"double", Precision::fp64},
                                       {"mixed", Precision::mixed},
                                       {"float", Precision::fp32},
                                       {"quad", Precision::quad}}};
  return words;
}

inline const Words<ColourSum>& colour_sum_words() {
  static const Words<ColourSum> words{{{"kernel", ColourSum::kernel},
                                       {"blas", ColourSum::blas},
                                       {"tensor", ColourSum::tensor},
                                       {"auto", ColourSum::automatic}}};
  return words;
}

inline const Words<Switch>& switch_words() {
  static const Words<Switch> words{{{"on", Switch::on}, {"off", Switch::off}, {"auto", Switch::automatic}}};
  return words;
}

inline const Words<Fusion>& fusion_words() {
  static const Words<Fusion> words{
      {{"split", Fusion::split}, {"fused", Fusion::fused}, {"auto", Fusion::automatic}}};
  return words;
}

}  // namespace feynjit
