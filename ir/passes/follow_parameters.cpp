#include "ir/passes/follow_parameters.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "ir/program/parameter_code.h"

namespace feynjit {
namespace {

std::vector<std::string_view> names_of(const std::set<int>& inputs, const Model& model) {
  std::vector<std::string_view> names;
  names.reserve(inputs.size());
  for (const int input : inputs) names.push_back(model.parameters.entries[input].name);
  return names;
}

/// Each of the inputs moves by a small share of its own.
Parameters point_nearby(Parameters parameters, const std::set<int>& inputs) {
  const std::vector<ParameterInfo> now = parameters.list();
  std::vector<double> values;
  for (const int input : inputs) {
    const double value = now[input].value.real();
    const double step = 1e-3 * (1 + 1 / (std::numbers::pi + static_cast<double>(values.size())));
    values.push_back(std::isnormal(value) ? value * (1 + step) : step);
  }
  parameters.set(names_of(inputs, parameters.model()), values);
  return parameters;
}

/// What the model refuses near the present point, it would refuse to a loop that sets the parameters.
void refuse_fixed_inputs(const Program& program, const VariedInputs& inputs, const Parameters& parameters) {
  std::set<int> all(inputs.of_events.begin(), inputs.of_events.end());
  all.insert(inputs.wrt.begin(), inputs.wrt.end());
  try {
    std::ignore = program.constants.evaluate(point_nearby(parameters, all), parameters.model());
  } catch (const UserError& error) {
    throw UserError({}, "{} cannot vary within a kernel: {}",
                    fmt::join(names_of(all, parameters.model()), ", "), error.what());
  }
}

int place_in(const std::vector<int>& list, std::optional<int> input) {
  const auto found = std::ranges::find(list, input.value_or(-1));
  return found == list.end() ? -1 : static_cast<int>(found - list.begin());
}

}  // namespace

ParameterCode follow_parameters(const Program& program, const VariedInputs& inputs,
                                std::vector<int> particles, const Parameters& parameters) {
  std::ignore = program.constants.evaluate(parameters, parameters.model());
  refuse_fixed_inputs(program, inputs, parameters);
  const std::optional<int> alpha_s = parameters.model().parameters.alpha_s;
  ParameterCode code{.inputs = inputs,
                     .alpha_s_of_events = place_in(inputs.of_events, alpha_s),
                     .alpha_s_in_wrt = place_in(inputs.wrt, alpha_s),
                     .particles = std::move(particles)};
  write_parameter_code(program, parameters, code);
  return code;
}

bool events_move_mass(int particle, const VariedInputs& inputs, const Parameters& parameters) {
  return point_nearby(parameters, {inputs.of_events.begin(), inputs.of_events.end()}).mass(particle) !=
         parameters.mass(particle);
}

}  // namespace feynjit
