#include "ir/model/param_card.h"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "ir/model/slha.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

struct Row {
  double value = 0;
  std::string comment;
};

using Blocks = std::map<std::string, std::map<std::vector<int>, Row>>;

Blocks collect_rows(const Parameters& parameters) {
  const std::vector<ParameterInfo> all = parameters.list();
  Blocks blocks;
  for (const bool adjustable : {true, false})
    for (const ParameterInfo& parameter : all)
      if (!parameter.block.empty() && parameter.adjustable == adjustable)
        blocks[parameter.block].try_emplace(
            parameter.codes, Row{parameter.automatic ? automatic_width : parameter.value.real(),
                                 parameter.name + (adjustable ? "" : " (set by the restriction)")});

  for (const Particle& particle : parameters.model().particles) {
    if (particle.pdg < 0) continue;
    for (const auto& [block, parameter] :
         {std::pair("mass", particle.mass), std::pair("decay", particle.width)}) {
      const double value = parameter ? all[*parameter].value.real() : 0;
      if (std::isfinite(value))
        blocks[block].try_emplace({particle.pdg}, Row{value, particle.name + " (not an input)"});
    }
  }
  return blocks;
}

/// With as many digits as the number needs, and at least MadGraph's seven.
std::string format_value(double value) {
  if (!std::isfinite(value)) return "Auto";
  constexpr int fewest_decimals = 6;
  std::string text;
  for (int decimals = fewest_decimals; parse_double(text) != value; ++decimals)
    text = fmt::format("{:.{}e}", value, decimals);
  return text;
}

/// Declares the particles that a parton shower cannot know.
std::string quantum_numbers(const Model& model) {
  const auto is_standard = [](int pdg) {
    return pdg <= 6 || (pdg >= 11 && pdg <= 16) || (pdg >= 21 && pdg <= 25);
  };
  std::string text;
  for (const Particle& particle : model.particles) {
    if (is_standard(particle.pdg)) continue;
    text += fmt::format(
        "\nBlock QNUMBERS {} # {}\n  1 {} # three times the charge\n  2 {} # spin states\n  3 {} # colour\n"
        "  4 {} # has a distinct antiparticle\n",
        particle.pdg, particle.name, std::lround(3 * particle.charge), spin_states(particle.spin),
        particle.colour, model.particles[particle.anti].pdg == particle.pdg ? 0 : 1);
  }
  return text;
}

}  // namespace

std::string write_param_card(const Parameters& parameters, const std::map<int, std::string>& decay_tables) {
  std::string text =
      fmt::format("# Parameters of the model {}, written by feynjit\n", parameters.model().name);
  std::string widths = "\n";
  for (auto& [block, rows] : collect_rows(parameters)) {
    const bool is_decay = block == "decay";
    const auto scale = rows.extract({block_scale_code});
    const bool has_scale = scale && scale.mapped().value != 0;
    if (!is_decay)
      text +=
          fmt::format("\nBlock {}{}\n", block, has_scale ? " Q= " + format_value(scale.mapped().value) : "");
    for (const auto& [codes, row] : rows) {
      if (is_decay && codes.size() == 1 && decay_tables.contains(codes[0])) {
        widths += decay_tables.at(codes[0]);
        continue;
      }
      (is_decay ? widths : text) += fmt::format("{} {:3} {} # {}\n", is_decay ? "DECAY" : " ",
                                                fmt::join(codes, " "), format_value(row.value), row.comment);
    }
  }
  return text + widths + quantum_numbers(parameters.model());
}

}  // namespace feynjit
