#include "service/hosts/capi/generator_facts.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "ir/cards/card_options.h"
#include "ir/cards/launch_section.h"
#include "ir/diagrams/subprocesses.h"
#include "ir/model/param_card.h"

namespace feynjit::capi {
namespace {

/// Appends the legs and the code of each parent. Gives the number of the leg after the chain's last.
std::size_t append_parents(const Chain& chain, const Model& model, std::size_t leg, nlohmann::json& parents) {
  for (const ChainLeg& outgoing : chain.outgoing) {
    const std::size_t first = leg;
    leg = outgoing.decay ? append_parents(*outgoing.decay, model, leg, parents) : leg + 1;
    if (!outgoing.decay) continue;
    parents.push_back((std::uint64_t{1} << leg) - (std::uint64_t{1} << first));
    parents.push_back(model.particles[outgoing.particle].pdg);
  }
  return leg;
}

nlohmann::json decay_parents(const ProcessCard& card) {
  nlohmann::json all = nlohmann::json::array();
  if (std::ranges::all_of(card.lines, [](const ProcessLine& line) { return line.decays.empty(); }))
    return all;
  const SubprocessList list(card, false);
  for (const Subprocess& subprocess : list.all()) {
    all.push_back(nlohmann::json::array());
    append_parents(subprocess.chain, *card.model, subprocess.chain.incoming.size(), all.back());
  }
  return all;
}

nlohmann::json card_facts(const Recipe& recipe) {
  const ProcessCard& card = recipe.card;
  nlohmann::json launch = nlohmann::json::array();
  for (const Statement& statement : card.launch) {
    launch.push_back({fmt::format("{}:{}", statement.where.file, statement.where.line), statement.text,
                      statement.command == "set" && parameter_set_by(statement, *card.model).has_value()});
  }
  std::vector<Statement> statements = split_statements(card.text, recipe.name);
  statements.resize(statements.size() - std::min(statements.size(), card.launch.size()));
  // As in MadEvent. A complex mass keeps its width.
  const bool zeroes = take_t_channel_setting(statements).value_or(true) && !card.model->complex_mass_scheme;
  return {{"text", card.text},
          {"launch", launch},
          {"parents", decay_parents(card)},
          {"zeroes_t_channel_widths", zeroes}};
}

nlohmann::json particle_facts(const Parameters& parameters) {
  nlohmann::json rows = nlohmann::json::array();
  int index = 0;
  for (const Particle& particle : parameters.model().particles) {
    rows.push_back({particle.pdg, particle.name, nullptr, nullptr, particle.spin, particle.colour});
    try {
      rows.back()[2] = std::abs(parameters.mass(index));
      rows.back()[3] = std::abs(parameters.width(index));
    } catch (const UserError&) {  // NOLINT(bugprone-empty-catch): the process may not need this particle
    }
    ++index;
  }
  return rows;
}

}  // namespace

std::vector<std::int64_t> diagram_lines(Process& process, std::size_t subprocess) {
  std::vector<std::int64_t> numbers;
  for (const ListedDiagram& listed : process.diagrams(subprocess)) {
    numbers.push_back(std::ssize(listed.diagram.lines));
    for (const Diagram::Line& line : listed.diagram.lines) {
      numbers.push_back(static_cast<std::int64_t>(line.legs));
      numbers.push_back(process.model().particles[line.particle].pdg);
    }
  }
  return numbers;
}

std::optional<std::string> generator_text(Session& session, std::string_view key) {
  const auto dump = [](const nlohmann::json& facts) {
    return facts.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  };
  if (key == "generator") return dump(card_facts(session.recipe));
  if (key == "particles") return dump(particle_facts(session.process().parameters()));
  if (key != "launch-param-card") return std::nullopt;
  Parameters parameters = session.process().parameters();
  apply_launch_section(session.recipe.card, parameters);
  return write_param_card(parameters);
}

}  // namespace feynjit::capi
