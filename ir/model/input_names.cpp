#include "ir/model/input_names.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fnmatch.h>

#include <fmt/format.h>

#include "ir/support/text.h"

namespace feynjit {
namespace {

constexpr std::string_view block_prefix = "block:";

bool names_a_block(std::string_view word) { return lower_case(word).starts_with(block_prefix); }

bool is_model_input(const Parameter& parameter) { return parameter.role == Parameter::Role::input; }

/// They need not be inputs.
std::vector<int> parameters_matching(const ParameterTable& table, std::string_view word, bool in_any_case) {
  const bool is_block = names_a_block(word);
  const std::string pattern(word.substr(is_block ? block_prefix.size() : 0));
  std::vector<int> found;
  for (int index = 0; std::cmp_less(index, table.entries.size()); ++index) {
    const std::string& text = is_block ? table.entries[index].block : table.entries[index].name;
    if (!text.empty() && fnmatch(pattern.c_str(), text.c_str(), in_any_case ? FNM_CASEFOLD : 0) == 0)
      found.push_back(index);
  }
  return found;
}

UserError no_such_input(const Model& model, std::string_view word, const Location& where) {
  std::vector<std::string> names;
  std::set<std::string> blocks;
  for (const Parameter& parameter : model.parameters.entries) {
    if (!is_model_input(parameter)) continue;
    names.push_back(parameter.name);
    if (!parameter.block.empty()) blocks.insert(parameter.block);
  }
  if (names_a_block(word)) {
    return UserError(where, "the model {} has no block '{}'; its inputs are in {}", model.name,
                     word.substr(block_prefix.size()), fmt::join(blocks, ", "));
  }
  if (is_input_pattern(word)) {
    return UserError(where,
                     "no parameter of the model {} matches '{}'; `feynjit info --parameters` lists them",
                     model.name, word);
  }
  return UserError(where, "the model {} has no parameter '{}'{}", model.name, word, suggestion(word, names));
}

}  // namespace

bool is_input_pattern(std::string_view word) {
  return word.find_first_of("*?") != std::string_view::npos || names_a_block(word);
}

std::vector<int> inputs_named(const Model& model, std::string_view word, std::string_view used,
                              const Location& where) {
  const ParameterTable& table = model.parameters;
  std::vector<int> matches;
  if (!is_input_pattern(word)) {
    if (const std::optional<int> index = table.find_in_any_case(word)) matches = {*index};
  } else {
    matches = parameters_matching(table, word, false);
    if (matches.empty()) matches = parameters_matching(table, word, true);
  }
  if (matches.empty()) throw no_such_input(model, word, where);
  const Parameter& first = table.entries[matches[0]];
  std::erase_if(matches, [&table](int index) { return !is_model_input(table.entries[index]); });
  if (!matches.empty()) return matches;
  const std::string context = is_input_pattern(word) ? fmt::format("'{}' matches no input: ", word) : "";
  throw UserError(where, "{}{} cannot be {}: it {}", context, first.name, used,
                  why_not_adjustable(model, first));
}

std::vector<int> inputs_named(const Model& model, std::span<const std::string> words, const Location& where) {
  std::vector<int> inputs;
  for (const std::string& word : words) {
    for (const int input : inputs_named(model, word, "varied", where)) {
      if (std::ranges::count(inputs, input) == 0) {
        inputs.push_back(input);
      } else if (!is_input_pattern(word)) {
        throw UserError(where, "{} is named twice", model.parameters.entries[input].name);
      }
    }
  }
  return inputs;
}

std::string why_not_adjustable(const Model& model, const Parameter& parameter) {
  if (parameter.role == Parameter::Role::dependent) return "is computed from other parameters";
  if (parameter.role == Parameter::Role::frozen)
    return fmt::format("is fixed to {} by the restriction of {}", parameter.value, model.name);
  return fmt::format("is tied to {}{} by the restriction of {}", parameter.sign < 0 ? "-" : "",
                     model.parameters.entries[parameter.merged_into].name, model.name);
}

}  // namespace feynjit
