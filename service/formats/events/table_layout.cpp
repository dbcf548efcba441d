#include "service/formats/events/table_layout.h"

#include <algorithm>
#include <array>
#include <map>

#include "ir/support/text.h"

namespace feynjit {
namespace {

using OptionalColumn = std::optional<std::size_t> TableLayout::*;

/// Null for a name that is not one of the format's.
OptionalColumn optional_column(std::string_view key) {
  static const std::map<std::string_view, OptionalColumn> columns = {
      {"alphas", &TableLayout::alpha_s},
      {"subprocess", &TableLayout::subprocess},
      {"channel", &TableLayout::channel},
      {"helicity", &TableLayout::helicity},
      {"rndhelicity", &TableLayout::random_helicity},
      {"rndcolour", &TableLayout::random_colour},
      {"rndcolor", &TableLayout::random_colour},
      {"rnddiagram", &TableLayout::random_diagram}};
  const auto found = columns.find(key);
  return found == columns.end() ? nullptr : found->second;
}

std::string canonical(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char c) { return c == '_' || c == '-' || is_space(c); });
  if (key.ends_with("[gev]") || key.ends_with("(gev)")) key.resize(key.size() - 5);
  return key;
}

struct Component {
  std::size_t leg = 0, mu = 0;  ///< the leg as the header numbers it
};

std::optional<Component> as_component(std::string_view key) {
  for (std::size_t mu = 0; mu < 4; ++mu) {
    const std::string prefix = canonical(component_names.at(mu));
    if (!key.starts_with(prefix)) continue;
    if (const auto leg = parse_count(key.substr(prefix.size()))) return Component{*leg, mu};
  }
  return std::nullopt;
}

std::vector<std::size_t> in_order(const std::map<std::size_t, std::size_t>& column_of_slot, std::size_t legs,
                                  const Location& where) {
  std::vector<std::size_t> columns;
  for (std::size_t slot = 0; slot < 4 * legs; ++slot) {
    const auto found = column_of_slot.find(slot);
    if (found == column_of_slot.end()) {
      throw UserError(where, "the header has no column '{}'; {} particles need E1 px1 py1 pz1 to pz{}",
                      momentum_name(slot), legs, legs);
    }
    columns.push_back(found->second);
  }
  return columns;
}

}  // namespace

std::string momentum_name(std::size_t slot) {
  return fmt::format("{}{}", component_names.at(slot % 4), slot / 4 + 1);
}

bool is_header(std::span<const std::string_view> fields) {
  const auto is_component = [](std::string_view field) { return as_component(canonical(field)).has_value(); };
  return std::ranges::count_if(fields, is_component) >= 4;
}

TableLayout layout_from_header(std::span<const std::string_view> fields, std::optional<std::size_t> legs,
                               const Location& where) {
  TableLayout layout;
  std::map<std::size_t, std::size_t> column_of_slot;
  std::size_t last_leg = 0;
  for (const std::string_view name : fields) {
    const std::size_t column = layout.names.size();
    layout.names.emplace_back(name);
    const std::string key = canonical(name);
    bool repeated = false;
    if (const auto component = as_component(key)) {
      if (component->leg == 0) throw UserError(where, "column '{}': particles are numbered from 1", name);
      if (legs && component->leg > *legs) {
        throw UserError(where, "the header has a column '{}', but the process has only {} particles", name,
                        *legs);
      }
      last_leg = std::max(last_leg, component->leg);
      repeated = !column_of_slot.emplace(4 * (component->leg - 1) + component->mu, column).second;
    } else if (const OptionalColumn known = optional_column(key)) {
      repeated = (layout.*known).has_value();
      layout.*known = column;
    } else if (!key.empty()) {
      layout.unknown.emplace_back(name);
    }
    if (repeated) throw UserError(where, "the header has the column '{}' twice", name);
  }
  layout.momenta = in_order(column_of_slot, legs.value_or(last_leg), where);
  return layout;
}

TableLayout layout_without_header(std::size_t width, std::optional<std::size_t> legs, const Location& where) {
  const std::size_t components = 4 * legs.value_or(width / 4);
  if (width != components && width != components + 1) {
    throw UserError(
        where,
        "the row is too {}: it has {} numbers, and {} particles need {} (E px py pz of each), or {} "
        "with alpha_s; any other column needs a header line",
        width < components ? "short" : "long", width, components / 4, components, components + 1);
  }
  TableLayout layout;
  for (std::size_t slot = 0; slot < components; ++slot) {
    layout.names.push_back(momentum_name(slot));
    layout.momenta.push_back(slot);
  }
  if (width > components) {
    layout.names.emplace_back("alpha_s");
    layout.alpha_s = components;
  }
  return layout;
}

}  // namespace feynjit
