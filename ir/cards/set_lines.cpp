#include "ir/cards/set_lines.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ir/model/input_names.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

bool is_adjustable(const Parameter& parameter) { return parameter.role == Parameter::Role::input; }

/// `words` follow a block's name: codes, "all", or the name of a parameter or a particle.
bool is_meant(const Parameter& parameter, std::span<const std::string> words, const Model& model) {
  if (words.size() == 1) {
    const std::string word = lower_case(words[0]);
    if (word == "all") return is_adjustable(parameter);
    if (word == lower_case(parameter.name)) return true;
    const auto particle = parse_int(word) ? std::nullopt : model.find_particle(words[0]);
    if (particle && (parameter.block == "mass" || parameter.block == "decay"))
      return parameter.codes == std::vector{std::abs(model.particles[*particle].pdg)};
  }
  return std::ranges::equal(words, parameter.codes,
                            [](const std::string& word, int code) { return parse_int(word) == code; });
}

}  // namespace

std::vector<int> parameters_meant(std::span<const std::string> target, const Model& model,
                                  const Location& where) {
  const ParameterTable& table = model.parameters;
  std::string first = lower_case(target[0]);
  if (target.size() == 1) {
    const std::string name = target[0].substr(first.starts_with("mdl_") ? 4 : 0);
    if (is_input_pattern(name)) return inputs_named(model, name, "set", where);
    if (const auto index = table.find_in_any_case(name)) return {*index};
    std::vector<std::string> names;
    for (const Parameter& parameter : table.entries) {
      if (is_adjustable(parameter)) names.push_back(parameter.name);
    }
    throw UserError(where, "the model {} has no parameter '{}'{}", model.name, name, suggestion(name, names));
  }
  if (first == "width") first = "decay";
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(table.entries); ++index) {
    const Parameter& parameter = table.entries[index];
    if (parameter.block == first && is_meant(parameter, target.subspan(1), model)) indices.push_back(index);
  }
  if (!indices.empty()) return indices;
  throw UserError(where, "the model {} has no input '{}'; `feynjit info --parameters` lists them", model.name,
                  fmt::join(target, " "));
}

void set_together(Parameters& parameters, const std::map<int, NewValue>& values, const Location& where) {
  const std::vector<Parameter>& table = parameters.model().parameters.entries;
  std::vector<std::string_view> names;
  std::vector<double> inputs;
  for (const auto& [index, given] : values) {
    if (!is_adjustable(table[index])) continue;
    names.push_back(table[index].name);
    inputs.push_back(given.value);
  }
  if (!names.empty()) parameters.set(names, inputs, where);
  if (names.size() == values.size()) return;

  // Cards often set every coefficient, also those that a restriction has fixed at the same value.
  constexpr double card_precision = 1e-6;
  const std::vector<ParameterInfo> all = parameters.list();
  for (const auto& [index, given] : values) {
    if (is_adjustable(table[index])) continue;
    if (given.value == automatic_width ||
        !(std::abs(all[index].value - given.value) <= card_precision * std::abs(given.value)))
      parameters.set(table[index].name, given.value, given.where);
  }
}

}  // namespace feynjit
