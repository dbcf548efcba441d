#include "service/engine/frontend/words.h"

#include <algorithm>

#include "ir/lower.h"
#include "ir/support/text.h"
#include "service/engine/arrays.h"

namespace feynjit {

const Words<Backend>& backend_words() {
  static const Words<Backend> words{{{"cpu", Backend::cpu},
                                     {"cuda", Backend::cuda},
                                     {"hip", Backend::hip},
                                     {"interpreter", Backend::interpreter},
                                     {"remote", Backend::remote}}};
  return words;
}

const Words<Needs>& detail_words() {
  static const Words<Needs> words{
      {{"value", {}},
       {"helicities", {.helicities = true}},
       {"diagrams", {.helicities = true, .diagrams = true}},
       {"one-helicity", {.one_helicity = true}},
       {"one-helicity-colours", {.helicities = true, .one_helicity = true}},
       {"one-helicity-diagrams", {.helicities = true, .diagrams = true, .one_helicity = true}},
       {"polynomial", {.polynomial = true}},
       {"one-helicity-polynomial", {.one_helicity = true, .polynomial = true}},
       {"d-momenta", {.d_momenta = true}},
       {"d-parameters", {.d_momenta = true, .d_parameters = true}}}};
  return words;
}

static const Words<Needs>& correlation_words() {
  static const Words<Needs> words = [] {
    Words<Needs> all;
    for (const OutputInfo& output : output_table()) {
      if (output.needs.has_correlations()) all.known.emplace_back(output.name, output.needs);
    }
    return all;
  }();
  return words;
}

std::string correlations_word(Needs needs) {
  std::vector<std::string_view> names;
  for (const auto& [name, own] : correlation_words().known) {
    if ((needs | own) == needs) names.push_back(name);
  }
  return fmt::to_string(fmt::join(names, ","));
}

Needs parse_correlations(std::string_view option, std::string_view word) {
  Needs needs;
  if (word.empty()) return needs;
  for (const std::string_view name : split(word, ','))
    needs = needs | correlation_words().parse(option, name);
  return needs;
}

const Words<Stage>& stage_words() {
  static const Words<Stage> words = [] {
    Words<Stage> all;
    for (const Stage stage : stages()) all.known.emplace_back(stage, stage);
    all.known.emplace_back(source_stage, source_stage);
    return all;
  }();
  return words;
}

std::string json_key(std::string_view key) {
  std::string name(key);
  std::ranges::replace(name, '-', '_');
  return name;
}

bool parse_flag(std::string_view option, std::string_view word) {
  return Words<bool>{{{"on", true}, {"off", false}}}.parse(option, word);
}

double parse_positive(std::string_view option, std::string_view word) {
  const auto number = parse_double(word);
  if (number && *number > 0) return *number;
  throw UserError({}, "{}: '{}' is not a number above zero", option, word);
}

std::vector<int> parse_devices(std::string_view option, std::string_view word) {
  std::vector<int> devices;
  if (word == "all") return devices;
  if (word == "current") return {current_card};
  for (const std::string_view item : split(word, ',')) {
    const auto device = parse_int(item);
    if (!device || *device < 0) {
      throw UserError({}, "{}: '{}' is not a card's number, a list such as 0,2, all, or current", option,
                      word);
    }
    if (std::ranges::find(devices, *device) != devices.end()) {
      throw UserError({}, "{}: '{}' names card {} twice", option, word, *device);
    }
    devices.push_back(*device);
  }
  return devices;
}

}  // namespace feynjit
