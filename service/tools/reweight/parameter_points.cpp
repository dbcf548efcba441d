#include "service/tools/reweight/parameter_points.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "ir/support/text.h"
#include "service/engine/generic_point.h"

namespace feynjit::reweight {
namespace {

std::vector<double> real_values(const Parameters& parameters) {
  std::vector<double> values;
  for (const ParameterInfo& parameter : parameters.list()) values.push_back(parameter.value.real());
  return values;
}

/// The place in a param card of each mass and width that is a formula, by the index of its parameter.
std::vector<std::pair<int, Parameter>> listed_results(const Model& model) {
  std::vector<std::pair<int, Parameter>> listed;
  const auto add = [&](std::optional<int> index, const char* block, int pdg) {
    if (!index || pdg < 0) return;
    const Parameter& parameter = model.parameters.entries[*index];
    if (parameter.role == Parameter::Role::dependent && parameter.block.empty())
      listed.emplace_back(*index, Parameter{.name = parameter.name, .block = block, .codes = {pdg}});
  };
  for (const Particle& particle : model.particles) {
    add(particle.mass, "mass", particle.pdg);
    add(particle.width, "decay", particle.pdg);
  }
  return listed;
}

}  // namespace

void refuse_edited_results(const SlhaCard& old_card, const SlhaCard& new_card, const Parameters& parameters,
                           const Parameters& defaults) {
  const std::vector<double> values = real_values(parameters), default_values = real_values(defaults);
  for (const auto& [index, place] : listed_results(parameters.model())) {
    std::vector<double> harmless = {values[index], default_values[index]};
    for (const SlhaCard::Entry& old : old_card.entries(place))
      harmless.push_back(parse_double(old.text).value_or(values[index]));
    for (const SlhaCard::Entry& entry : new_card.entries(place)) {
      const double given = parse_double(entry.text).value_or(values[index]);
      const auto is_given = [given](double value) {
        return std::abs(value - given) <= 1e-4 * std::abs(given);
      };
      if (std::ranges::any_of(harmless, is_given)) continue;
      throw UserError(entry.where,
                      "{} is computed from other parameters, which give {:.7g}, but the card has {}; change "
                      "those, or take this line out",
                      describe_entry(place), values[index], entry.text);
    }
  }
}

std::string describe_changes(const Parameters& before, const Parameters& after) {
  const auto given = [](const ParameterInfo& info) { return info.automatic ? automatic_width : info.value; };
  const auto spelt = [](std::complex<double> value) {
    return value == automatic_width ? "Auto" : fmt::format("{:#}", value.real());
  };
  std::map<std::pair<std::string, std::vector<int>>, std::complex<double>> old_values;
  for (const ParameterInfo& old : before.list()) old_values.try_emplace({old.block, old.codes}, given(old));
  std::string text;
  for (const ParameterInfo& now : after.list()) {
    if (!now.adjustable) continue;
    const auto old = old_values.find({now.block, now.codes});
    if (old != old_values.end() && old->second == given(now)) continue;
    text += fmt::format("set param_card {} {} {}", now.block, fmt::join(now.codes, " "), spelt(given(now)));
    text += old == old_values.end() ? "\n" : fmt::format(" # orig: {}\n", spelt(old->second));
  }
  return text;
}

std::vector<bool> massless_particles(const Parameters& parameters) {
  const std::vector<ParameterInfo> all = parameters.list();
  std::vector<bool> massless;
  for (const Particle& particle : parameters.model().particles)
    massless.push_back(!particle.mass || all[*particle.mass].value == 0.);
  return massless;
}

Parameters generic_point(std::span<const Parameters> points) {
  GenericPoint mean;
  for (const Parameters& point : points) mean.add(real_values(point));
  Parameters generic = points.front();
  const std::vector<ParameterInfo> first = generic.list();
  const std::vector<double> values = mean.values();
  std::vector<std::string_view> names;
  std::vector<double> moved;
  for (std::size_t i = 0; i < first.size(); ++i) {
    // An `Auto` width becomes a number, since it might vanish between the points.
    const bool is_moved =
        first[i].automatic ? !std::isnan(values[i]) : std::abs(values[i] - first[i].value.real()) > 0;
    if (!first[i].adjustable || !is_moved) continue;
    names.push_back(first[i].name);
    moved.push_back(values[i]);
  }
  generic.set(names, moved);
  return generic;
}

}  // namespace feynjit::reweight
