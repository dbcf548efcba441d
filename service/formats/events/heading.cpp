#include "service/formats/events/heading.h"

#include <algorithm>

#include "ir/support/text.h"

namespace feynjit {
namespace {

bool is_component(std::string_view name) { return slot_of(name).has_value(); }

/// "[GeV]" or "(GeV)" as a word of its own.
bool is_unit(std::string_view word) {
  const std::size_t letters =
      std::ranges::count_if(word, [](char c) { return c != '[' && c != ']' && c != '(' && c != ')'; });
  return letters == 3 && !energy_unit(word).empty();
}

bool is_ellipsis(std::string_view word) {
  return word.find("..") != std::string_view::npos || word.find("…") != std::string_view::npos;
}

Heading cut_heading(std::string_view text, char separator, char quote) {
  // A name such as "event #" is no comment, unless it begins as a known one.
  Heading heading{.dialect = {separator, quote, std::vector<bool>(text.size() + 1, true)}};
  Fields fields;
  fields.split(text, heading.dialect);
  for (const std::string_view cell : fields.cells) {
    const std::string_view before_sign = trim(cell.substr(0, cell.find_first_of("#!")));
    const bool has_comment = before_sign != cell && is_known_column(before_sign);
    const std::string_view name = has_comment ? before_sign : cell;
    if (separator == ' ' && is_unit(name) && !heading.names.empty() &&
        (energy_unit(name) == "gev" || is_component(heading.names.back()))) {
      heading.names.back().append(" ").append(name);
    } else {
      heading.names.emplace_back(name);
    }
    if (has_comment) break;
  }
  heading.dialect.is_text.clear();
  for (const std::string& name : heading.names) heading.dialect.is_text.push_back(!is_known_column(name));
  return heading;
}

/// Tabs that only space known columns out are read as blanks, since their number may vary from row to row.
bool tabs_separate(const Heading& by_tabs) {
  const std::size_t empty = std::ranges::count(by_tabs.names, "");
  return by_tabs.known() < by_tabs.names.size() && 2 * empty < by_tabs.known();
}

Heading best_cut(std::string_view text) {
  Heading best;
  for (const char quote : {'"', '\''}) {
    for (const char separator : separators) {
      Heading tried = cut_heading(text, separator, quote);
      const bool wins_tie = separator == '\t' && quote == best.dialect.quote && tabs_separate(tried);
      if (tried.known() + (wins_tie ? 1 : 0) > best.known()) best = std::move(tried);
    }
  }
  return best;
}

/// Prose may mention components too, but hardly four in a row.
bool has_four_in_a_row(const std::vector<std::string>& names) {
  const auto found = std::search_n(names.begin(), names.end(), 4, true,
                                   [](const std::string& name, bool) { return is_component(name); });
  return found != names.end();
}

/// The names of a comment without the words around them, if that leaves one for each column.
std::span<const std::string> without_prose(std::span<const std::string> names, std::size_t width) {
  const auto first = std::ranges::find_if(names, is_known_column);
  const auto last = std::find_if(names.rbegin(), names.rend(), is_known_column).base();
  const bool fits = width == 0 || (names.size() > width && static_cast<std::size_t>(last - first) == width);
  return fits ? std::span(first, last) : names;
}

}  // namespace

std::size_t Heading::known() const { return std::ranges::count_if(names, is_known_column); }

bool Heading::is_complete(std::optional<std::size_t> legs) const {
  const std::size_t components = std::ranges::count_if(names, is_component);
  return components >= 4 * legs.value_or(1) && (legs || std::ranges::none_of(names, is_ellipsis));
}

TableLayout Heading::layout(std::size_t width, std::optional<std::size_t> legs) const {
  if (!is_comment) return layout_from_header(names, legs, where);
  for (const std::string& word : names) {
    if (is_unit(word) && energy_unit(word) != "gev")
      throw UserError(where, "'{}': momenta must be in GeV; convert them", word);
  }
  const std::span<const std::string> columns = without_prose(names, width);
  if (width != 0 && columns.size() != width) {
    throw UserError(where,
                    "this header has {} words, but the row below has {} columns; name each column, and put "
                    "other words in a line of their own",
                    columns.size(), width);
  }
  return layout_from_header(columns, legs, where);
}

void Heading::require_order_of(const TableLayout& layout) const {
  std::optional<std::size_t> previous;
  for (const std::string& name : names) {
    const std::string unit = is_unit(name) || is_component(name) ? energy_unit(name) : "";
    if (!unit.empty() && unit != "gev")
      throw UserError(where, "'{}': momenta must be in GeV; convert them", name);
    const std::optional<std::size_t> column = find_column(layout, name);
    if (!column) continue;
    if (previous && *column <= *previous) {
      throw UserError(where,
                      "this comment has '{}' in another place than the columns are read in; make it the "
                      "table's only header, with a name for each column",
                      name);
    }
    previous = column;
  }
  // "E1 px1 py1 pz1 ... weight"
  const bool ends_in_name =
      names.size() >= 2 && is_ellipsis(names[names.size() - 2]) && !is_unit(names.back());
  const bool follows_momenta =
      names.size() >= 2 && slot_of(names[names.size() - 2]) == layout.momenta.size() - 1;
  if (!layout.has_header && layout.alpha_s && (ends_in_name || follows_momenta) &&
      !is_known_column(names.back())) {
    throw UserError(
        where,
        "this comment calls the last column '{}', but without a header that is alpha_s; name each column",
        names.back());
  }
}

std::optional<Heading> find_heading(std::string_view line, const Location& where) {
  // Most comments need no closer look.
  if (lower_case(line).find("px") == std::string::npos) return std::nullopt;
  const std::optional<std::string_view> comment = whole_line_comment(line);
  Heading heading = best_cut(comment.value_or(line));
  if (const std::size_t colon = comment ? comment->find(':') : std::string_view::npos;
      comment && colon != std::string_view::npos) {
    // What stands before it is a label, such as "columns".
    Heading labelled = best_cut(comment->substr(colon + 1));
    if (labelled.known() >= heading.known()) heading = std::move(labelled);
  }
  if (comment ? !has_four_in_a_row(heading.names) : std::ranges::count_if(heading.names, is_component) < 4)
    return std::nullopt;
  heading.is_comment = comment.has_value();
  heading.where = where;
  return heading;
}

}  // namespace feynjit
