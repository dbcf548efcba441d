#include "service/engine/event_parameters.h"

#include <algorithm>
#include <cmath>

#include "ir/model/evolution.h"
#include "ir/model/input_names.h"

namespace feynjit {
namespace {

bool names_alpha_s(const Model& model, const Events& events) {
  return std::ranges::count(event_inputs(model, events), model.parameters.alpha_s.value_or(-1)) > 0;
}

}  // namespace

std::vector<int> event_inputs(const Model& model, const Events& events) {
  std::vector<int> inputs;
  for (const std::string& name : events.parameter_names) {
    if (is_input_pattern(name))
      throw UserError({}, "'{}' is a pattern; name each parameter of the events by itself", name);
    const int input = inputs_named(model, name, "given for each event", {}).at(0);
    if (std::ranges::count(inputs, input) > 0)
      throw UserError({}, "the events have the parameter {} twice", model.parameters.entries[input].name);
    inputs.push_back(input);
  }
  return inputs;
}

void check_event_parameters(const Model& model, const Events& events) {
  if (events.parameter_names.empty() != (events.parameters == nullptr))
    throw UserError({}, "the parameters of the events need both their names and their values");
  if (names_alpha_s(model, events) && events.alpha_s != nullptr)
    throw UserError({}, "the events have alpha_s twice: by itself, and among their parameters");
}

bool brings_alpha_s(const Model& model, const Events& events) {
  return events.alpha_s != nullptr || names_alpha_s(model, events);
}

std::optional<Parameters> with_stand_in_scale(const Parameters& card,
                                              const std::vector<int>& inputs_of_events) {
  const std::optional<int> scale = card.model().parameters.find(running_scale);
  if (!scale || std::ranges::count(inputs_of_events, *scale) == 0) return std::nullopt;
  const std::vector<ParameterInfo> all = card.list();
  const auto start = std::ranges::find_if(all, [](const ParameterInfo& each) {
    return each.name == scale_of_block(each.block) && each.value != 0.0;
  });
  if (all[*scale].value != 0.0 || start == all.end()) return std::nullopt;
  Parameters scaled = card;
  scaled.set(running_scale, start->value.real());
  return scaled;
}

Parameters parameters_of_event(Parameters card, const Events& events, std::size_t event) {
  const std::vector<std::string_view> names(events.parameter_names.begin(), events.parameter_names.end());
  const std::span values(events.parameters + event * names.size(), names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (!std::isfinite(values[k]))
      throw UserError({}, "{} must be a finite number, not {}", names[k], values[k]);
  }
  card.set(names, values);
  return card;
}

}  // namespace feynjit
