#include "service/engine/input_faults.h"

#include <algorithm>
#include <cmath>

#include "kernels/runtime/inspection.h"
#include "service/engine/event_parameters.h"
#include "service/engine/quiet_arithmetic.h"

namespace feynjit {

ExternalMasses external_masses(const SubprocessInfo& info, const Parameters& parameters) {
  ExternalMasses legs{.incoming = info.incoming.size()};
  for (const auto* side : {&info.incoming, &info.outgoing}) {
    for (const int particle : *side) legs.masses.push_back(std::abs(parameters.mass(particle)));
  }
  return legs;
}

ExternalMasses external_masses(const Process& process, std::size_t subprocess) {
  return external_masses(process.subprocesses().at(subprocess), process.parameters());
}

std::optional<std::string> mistaken_input(const Process& process, std::size_t subprocess,
                                          const Events& events, std::size_t event) {
  const QuietArithmetic quiet;
  std::optional<Parameters> own;
  try {
    if (!events.parameter_names.empty()) own = parameters_of_event(process.parameters(), events, event);
  } catch (const UserError& error) {
    return error.what();
  }
  const double otherwise = own && brings_alpha_s(process.model(), events) ? own->alpha_s() : 0;
  if (const double alpha_s = events.alpha_s != nullptr ? events.alpha_s[event] : otherwise;
      !process.options().allow_large_alpha_s && std::isfinite(alpha_s) &&
      alpha_s > runtime::largest_alpha_s) {
    return fmt::format(
        "alpha_s is {}, which is above {}; give alpha_s itself, and not g_s, a weight or a scale", alpha_s,
        runtime::largest_alpha_s);
  }
  const ExternalMasses legs =
      external_masses(process.subprocesses().at(subprocess), own ? *own : process.parameters());
  std::vector<double> momenta(4 * legs.masses.size());
  const double* first =
      events.momenta + event * (events.event_stride != 0 ? events.event_stride : momenta.size());
  for (std::size_t k = 0; k < momenta.size(); ++k) momenta[k] = first[k * events.component_stride];
  if (!std::ranges::all_of(momenta, [](double number) { return std::isfinite(number); })) return std::nullopt;
  return explain_momenta(momenta, legs, process.options().allow_off_shell);
}

void refuse_mistaken_input(const Process& process, std::size_t subprocess, const Events& events,
                           std::size_t event) {
  if (const auto cause = mistaken_input(process, subprocess, events, event))
    throw UserError({}, "event {}: {}", event + events.first_number, *cause);
}

void refuse_unusable_alpha_s(const Subprocess& subprocess, const Model& model, const Events& events) {
  if (!subprocess.lacks_alpha_s || events.alpha_s == nullptr) return;
  if (events.memory == Memory::host &&
      std::ranges::all_of(std::span(events.alpha_s, events.count), [](double value) { return value == 0; }))
    return;
  throw UserError(subprocess.chain.line->where,
                  "'{}' has strong vertices, but they cannot follow an event's alpha_s: the model {} has no "
                  "input aS (SMINPUTS 3). Give the events no alpha_s, or let the model compute its strong "
                  "coupling from such an input",
                  subprocess.chain.line->text, model.name);
}

}  // namespace feynjit
