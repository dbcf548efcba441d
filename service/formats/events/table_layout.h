// Which column of an event table holds what.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

constexpr std::array<std::string_view, 4> component_names = {"E", "px", "py", "pz"};

/// "E1", "px1", "py1", "pz1", "E2", ... for slots 0, 1, 2, 3, 4, ...
std::string momentum_name(std::size_t slot);

struct TableLayout {
  std::vector<std::string> names;    ///< of all columns, for messages
  std::vector<std::size_t> momenta;  ///< the column of E1, px1, py1, pz1, E2, ...
  std::optional<std::size_t> alpha_s, subprocess, channel, helicity;
  std::optional<std::size_t> random_helicity, random_colour, random_diagram;
  std::vector<std::size_t> parameters;  ///< the columns that find_parameters was asked for
  std::vector<std::string> unknown;     ///< names that mean nothing to us
  bool has_header = false;

  /// Whether the two give an event the same inputs, from whatever columns.
  [[nodiscard]] bool has_inputs_of(const TableLayout& other) const;
};

/// For the name of a momentum's component: 0, 1, 2, 3, 4, ... for E1, px1, py1, pz1, E2, ...
std::optional<std::size_t> slot_of(std::string_view name);
/// Whether the format gives the name a meaning.
bool is_known_column(std::string_view name);
/// The column that `layout` has for that name, however it is spelled.
std::optional<std::size_t> find_column(const TableLayout& layout, std::string_view name);
/// "gev" for "E1 [GeV]" and for "(GeV)". Empty if the word ends in no unit of energy.
std::string energy_unit(std::string_view word);

/// Names are matched without regard to letter case, underscores and blanks. Without `legs`, the header says
/// how many there are. Throws UserError if a column is missing, repeated, or of a leg that doesn't exist;
/// also for a unit other than GeV, and for what looks like a misspelt alpha_s.
TableLayout layout_from_header(std::span<const std::string> fields, std::optional<std::size_t> legs,
                               const Location& where);

/// Takes the columns of these names, in any letter case, out of the unknown ones. Throws UserError unless
/// there is just one for each.
void find_parameters(TableLayout& layout, std::span<const std::string> names, const Location& where);

/// The momenta in their order, then alpha_s if there is one more column. Any other width throws UserError.
TableLayout layout_without_header(std::size_t width, std::optional<std::size_t> legs, const Location& where);

}  // namespace feynjit
