#include "service/cli/model_report.h"

#include "ir/model/param_card.h"
#include "ir/support/pending_file.h"
#include "service/cli/report.h"
#include "service/cli/setup.h"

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
                    {"spin", (particle.spin - 1) / 2.0},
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
    list.push_back({{"name", parameter.name},
                    {"real", parameter.value.real()},
                    {"imaginary", parameter.value.imag()},
                    {"adjustable", parameter.adjustable},
                    {"block", parameter.block.empty() ? Report() : Report(parameter.block)},
                    {"codes", parameter.codes}});
  }
  return list;
}

void write_card(const Parameters& parameters, const std::filesystem::path& file, const Request& request,
                Console& console) {
  std::error_code absent;
  if (std::filesystem::equivalent(file, request.card, absent)) {
    throw UserError({file.string()}, "this is the process card; give --write-param-card another file");
  }
  if (file == "-") {
    console.print(write_param_card(parameters));
  } else {
    replace_file(file, write_param_card(parameters));
  }
}

}  // namespace

void report_on_model(const Request& request, Console& console) {
  Parameters parameters(load_card(request, console).model);
  if (request.param_card) parameters.read_card(*request.param_card);
  if (request.write_param_card) write_card(parameters, *request.write_param_card, request, console);
  if (!request.particles && !request.parameters) return;
  Report report = {{"model", parameters.model().name}};
  if (request.particles) report["particles"] = particle_list(parameters);
  if (request.parameters) report["parameters"] = parameter_list(parameters);
  console.print(render(report, request.json));
}

}  // namespace feynjit::cli
