#include "service/engine/widths/widths.h"

#include <spdlog/spdlog.h>

#include "ir/model/param_card.h"
#include "service/cli/outputs.h"
#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"

namespace feynjit::cli {
namespace {

std::vector<int> chosen_parents(const Request& request, const Model& model) {
  if (request.parents.empty()) return particles_with_widths(model);
  std::vector<int> parents;
  for (const std::string& word : request.parents) {
    const int particle = particle_called(model, word);
    if (std::ranges::count(parents, particle) == 0) parents.push_back(particle);
  }
  return parents;
}

Report decay_report(const DecayTable& table, const Model& model) {
  const double total = table.width();
  Report channels = Report::array();
  for (const auto& [products, width, error] : table.channels) {
    std::vector<int> codes;
    for (const int product : products) codes.push_back(model.particles[product].pdg);
    channels.push_back({{"products", codes},
                        {"name", particle_names(model, products)},
                        {"width", width},
                        {"error", error},
                        {"branching_ratio", width / total}});
  }
  return {{"pdg", model.particles[table.particle].pdg},
          {"name", model.particles[table.particle].name},
          {"mass", table.mass},
          {"alpha_s", table.alpha_s},
          {"width", total},
          {"error", table.error()},
          {"left_out", table.left_out()},
          {"note", table.note()},
          {"channels", channels}};
}

/// A card may change only the widths that are inputs.
std::string card_with_tables(const Parameters& parameters, const std::vector<DecayTable>& tables) {
  const Model& model = parameters.model();
  std::map<int, std::string> entries;
  for (const DecayTable& table : tables) {
    const Particle& particle = model.particles[table.particle];
    const bool is_input =
        particle.width && model.parameters.entries[*particle.width].role == Parameter::Role::input;
    if (is_input && model.parameters.entries[*particle.width].codes == std::vector{particle.pdg}) {
      entries[particle.pdg] = to_slha(table, model);
    } else {
      spdlog::warn("the card is written without the decays of {}, since 'DECAY {}' is no input of {}",
                   particle.name, particle.pdg, model.name);
    }
  }
  return write_param_card(parameters, entries);
}

}  // namespace

void run_widths(const Request& request, Console& console) {
  ProcessCard card = load_model_card(request);
  const Parameters parameters = load_parameters(request, card);
  const Model& model = parameters.model();
  const std::vector<int> parents = chosen_parents(request, model);
  card.lines.clear();
  console.step("computing the widths");
  const std::vector<DecayTable> tables =
      Widths(std::make_shared<SubprocessList>(std::move(card), false), request.options)
          .tables(parameters, parents);
  if (request.write_param_card) {
    write_output(*request.write_param_card, card_with_tables(parameters, tables), console);
    if (!request.json && request.output.empty()) return;
  }
  Report particles = Report::array();
  std::string text;
  for (const DecayTable& table : tables) {
    particles.push_back(decay_report(table, model));
    text += to_slha(table, model);
  }
  write_output(request.output,
               request.json ? render({{"model", model.name}, {"particles", particles}}, true) : text,
               console);
}

}  // namespace feynjit::cli
