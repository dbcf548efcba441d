// A line of an event table that names columns: a header, or a comment about one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/formats/events/fields.h"
#include "service/formats/events/table_layout.h"

namespace feynjit {

struct Heading {
  std::vector<std::string> names;
  Dialect dialect;
  bool is_comment = false;  ///< as numpy.savetxt writes a header
  Location where;

  /// How many of the names the format gives a meaning.
  [[nodiscard]] std::size_t known() const;
  /// False for a sketch such as "E1 px1 py1 pz1 E2 ... alpha_s".
  [[nodiscard]] bool is_complete(std::optional<std::size_t> legs) const;
  /// For rows of `width` cells, or of any if that is zero. Throws UserError if the names do not fit them.
  [[nodiscard]] TableLayout layout(std::size_t width, std::optional<std::size_t> legs) const;
  /// Throws UserError if a comment tells of other columns than those that are read.
  void require_order_of(const TableLayout& layout) const;
};

/// None unless the line names at least one four-momentum's worth of columns.
std::optional<Heading> find_heading(std::string_view line, const Location& where);

}  // namespace feynjit
