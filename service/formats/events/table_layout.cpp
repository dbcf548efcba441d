#include "service/formats/events/table_layout.h"

#include <algorithm>
#include <array>
#include <map>

#include "ir/support/text.h"

namespace feynjit {
namespace {

using OptionalColumn = std::optional<std::size_t> TableLayout::*;

const std::map<std::string_view, OptionalColumn>& optional_columns() {
  static const std::map<std::string_view, OptionalColumn> columns = {
      {"alphas", &TableLayout::alpha_s},           {"as", &TableLayout::alpha_s},
      {"alphaqcd", &TableLayout::alpha_s},         {"aqcdup", &TableLayout::alpha_s},
      {"subprocess", &TableLayout::subprocess},    {"channel", &TableLayout::channel},
      {"helicity", &TableLayout::helicity},        {"rndhelicity", &TableLayout::random_helicity},
      {"rndcolour", &TableLayout::random_colour},  {"rndcolor", &TableLayout::random_colour},
      {"rnddiagram", &TableLayout::random_diagram}};
  return columns;
}

/// Null for a name that is not one of the format's.
OptionalColumn optional_column(std::string_view key) {
  const auto found = optional_columns().find(key);
  return found == optional_columns().end() ? nullptr : found->second;
}

std::string without_padding(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char c) {
    return is_space(c) || std::string_view("_-[]()/").find(c) != std::string_view::npos;
  });
  return key;
}

std::string canonical(std::string_view name) {
  const std::string key = without_padding(name);
  return key.substr(0, key.size() - energy_unit(name).size());
}

/// Ignored, such a column would leave every event with the param card's value.
bool may_mean_alpha_s(std::string_view name) {
  const std::string key = canonical(name);
  if (key.starts_with("alphae") || key == "alphaw") return false;
  return key == "gs" || key.starts_with("α") || key.find("alphas") != std::string::npos ||
         !suggestion(key, {"alphas"}).empty();
}

struct Component {
  std::size_t leg = 0, mu = 0;  ///< the leg as the header numbers it
};

std::optional<Component> as_component(std::string_view key) {
  for (std::size_t mu = 0; mu < 4; ++mu) {
    const std::string prefix = lower_case(component_names.at(mu));
    if (!key.starts_with(prefix)) continue;
    const std::optional<int> leg = parse_int(key.substr(prefix.size()));
    if (leg && is_digit(key[prefix.size()])) return Component{static_cast<std::size_t>(*leg), mu};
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

bool TableLayout::has_inputs_of(const TableLayout& other) const {
  return momenta.size() == other.momenta.size() &&
         std::ranges::all_of(optional_columns(), [&](const auto& entry) {
           return (this->*entry.second).has_value() == (other.*entry.second).has_value();
         });
}

std::optional<std::size_t> slot_of(std::string_view name) {
  const auto component = as_component(canonical(name));
  // Particle 0 is refused later, with a message.
  return component ? std::optional(4 * (std::max<std::size_t>(component->leg, 1) - 1) + component->mu)
                   : std::nullopt;
}

bool is_known_column(std::string_view name) {
  return slot_of(name) || optional_column(canonical(name)) != nullptr;
}

std::optional<std::size_t> find_column(const TableLayout& layout, std::string_view name) {
  if (const OptionalColumn known = optional_column(canonical(name))) return layout.*known;
  const std::optional<std::size_t> slot = slot_of(name);
  return slot && *slot < layout.momenta.size() ? std::optional(layout.momenta[*slot]) : std::nullopt;
}

std::string energy_unit(std::string_view word) {
  const std::string key = without_padding(word);
  for (const char* unit : {"kev", "mev", "gev", "tev"}) {
    if (key.ends_with(unit)) return unit;
  }
  return {};
}

TableLayout layout_from_header(std::span<const std::string> fields, std::optional<std::size_t> legs,
                               const Location& where) {
  TableLayout layout{.has_header = true};
  std::map<std::size_t, std::size_t> column_of_slot;
  std::size_t last_leg = 0;
  for (const std::string_view name : fields) {
    const std::size_t column = layout.names.size();
    layout.names.emplace_back(name);
    const std::string key = canonical(name);
    bool repeated = false;
    if (const auto component = as_component(key)) {
      if (const std::string unit = energy_unit(name); !unit.empty() && unit != "gev")
        throw UserError(where, "column '{}': momenta must be in GeV; convert them", name);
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
  if (const auto doubtful = std::ranges::find_if(layout.unknown, may_mean_alpha_s);
      !layout.alpha_s && doubtful != layout.unknown.end()) {
    throw UserError(where,
                    "the column '{}' may be meant for alpha_s; call it alpha_s if it holds that, or else "
                    "give it a name unlike it",
                    *doubtful);
  }
  return layout;
}

void find_parameters(TableLayout& layout, std::span<const std::string> names, const Location& where) {
  for (const std::string& name : names) {
    if (is_known_column(name))
      throw UserError(where, "a column '{}' is always read; leave it out of the parameters of the events",
                      name);
    // A model may have two inputs that differ only in their letter case.
    const bool is_exact = std::ranges::count(layout.names, name) > 0;
    const auto matches = [&](const std::string& column) {
      return is_exact ? column == name : lower_case(column) == lower_case(name);
    };
    const auto count = std::ranges::count_if(layout.names, matches);
    if (count > 1) throw UserError(where, "the header has the column '{}' twice", name);
    if (count == 0)
      throw UserError(where, "the table needs a header with a column for the parameter {}", name);
    layout.parameters.push_back(std::ranges::find_if(layout.names, matches) - layout.names.begin());
    std::erase_if(layout.unknown, matches);
  }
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
