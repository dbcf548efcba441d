// MadEvent's run_card.dat: lines of the form `VALUE = NAME ! comment`.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

/// Read as MadGraph reads it: the last entry of a name counts, and a line without `=` is skipped. A value is
/// checked only when it is asked for, by its name in lower case. A bad one then throws UserError.
class RunCard {
 public:
  RunCard() = default;
  /// `start` is the place of the text's first line, which may lie within a banner.
  RunCard(std::string_view text, const Location& start);

  /// Without its quotes.
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  /// Such as 15, 1d-6, 10k or 91.188/2.
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  /// Such as `[1, 2]`, `3,4` or `3`.
  [[nodiscard]] std::optional<std::vector<int>> integers(std::string_view name) const;
  /// The entry's line, or the card if it has none.
  [[nodiscard]] Location where(std::string_view name) const;

 private:
  struct Entry {
    std::string value;
    int line = 0;
  };

  std::string file_;
  std::map<std::string, Entry, std::less<>> entries_;
};

RunCard read_run_card(const std::filesystem::path& file);

}  // namespace feynjit
