#include "service/cli/model_report.h"

#include "ir/model/evolution.h"
#include "ir/model/param_card.h"
#include "service/cli/outputs.h"
#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/engine/widths/widths.h"

namespace feynjit::cli {
namespace {

Report particle_list(const Parameters& parameters) {
  const std::vector<Particle>& particles = parameters.model().particles;
  Report list = Report::array();
  int index = 0;
  for (const Particle& particle : particles) {
    list.push_back({{"name", particle.name},
                    {"pdg", particle.pdg},
                    {"antiparticle", particles.at(particle.anti).name},
                    {"spin", (spin_states(particle.spin) - 1) / 2.0},
                    {"colour", particle.colour},
                    {"charge", particle.charge},
                    {"mass", parameters.mass(index)},
                    {"width", parameters.width(index)}});
    ++index;
  }
  return list;
}

Report parameter_list(const Parameters& parameters) {
  Report list = Report::array();
  for (const ParameterInfo& parameter : parameters.list()) {
    if (is_step_of_evolution(parameter.name)) continue;
    list.push_back({{"name", parameter.name},
                    {"real", parameter.value.real()},
                    {"imaginary", parameter.value.imag()},
                    {"adjustable", parameter.adjustable},
                    {"block", parameter.block.empty() ? Report() : Report(parameter.block)},
                    {"codes", parameter.codes}});
  }
  return list;
}

}  // namespace

void report_on_model(const Request& request, Console& console) {
  ProcessCard card = load_card(request, console);
  Parameters parameters = load_parameters(request, card);
  if (request.write_param_card)
    write_output(*request.write_param_card, write_param_card(parameters), console);
  if (!request.particles && !request.parameters) return;
  card.lines.clear();
  Widths(std::make_shared<SubprocessList>(std::move(card), false), request.options).fill_all(parameters);
  Report report = {{"model", parameters.model().name}};
  if (request.particles) report["particles"] = particle_list(parameters);
  if (request.parameters) report["parameters"] = parameter_list(parameters);
  console.print(render(report, request.json));
}

}  // namespace feynjit::cli
