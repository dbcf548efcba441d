// Param cards and restriction cards, in the SUSY Les Houches Accord's format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/model/parameter_table.h"

namespace feynjit {

/// Stands for the `Q=` of a block among the codes of its entries. A card may lack it.
constexpr int block_scale_code = -1;

/// Entries stay text until a parameter asks for one, so blocks that the model does not use can hold anything.
class SlhaCard {
 public:
  struct Entry {
    std::string text;
    Location where;

    [[nodiscard]] bool is_automatic() const;
  };

  SlhaCard(std::string_view text, std::string name);

  /// Every line that gives the parameter.
  [[nodiscard]] const std::vector<Entry>& entries(const Parameter& parameter) const;
  /// Throws UserError for an entry that is no number, nor a width's `Auto`, and for entries that differ.
  [[nodiscard]] std::optional<double> number(const Parameter& parameter) const;
  /// Throws UserError with the names of all `missing` parameters, if there are any.
  void report_missing(const std::vector<const Parameter*>& missing) const;

 private:
  void add(const std::string& block, const std::vector<std::string_view>& words, int line);

  std::string name_;
  std::map<std::pair<std::string, std::vector<int>>, std::vector<Entry>> entries_;
};

/// "MT (mass 6)"
std::string describe_entry(const Parameter& parameter);

/// A finite number, or `automatic_width` for "Auto" in any letter case. Throws UserError for "Auto@NLO".
std::optional<double> parse_input_value(std::string_view text, const Location& where);

inline constexpr std::string_view compute_widths_advice =
    "'compute_widths' is not supported; write 'set width PARTICLE Auto' for each particle";

}  // namespace feynjit
