#include "service/reweight/parameter_points.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"
#include "service/core/generic_point.h"

namespace feynjit::reweight {
namespace {

/// `words` follow a block's name: codes, "all", or the name of a parameter or a particle.
bool is_meant(const ParameterInfo& parameter, std::span<const std::string> words, const Model& model) {
  if (words.size() == 1) {
    const std::string word = lower_case(words[0]);
    if (word == "all") return parameter.adjustable;
    if (word == lower_case(parameter.name)) return true;
    const auto particle = parse_int(word) ? std::nullopt : model.find_particle(words[0]);
    if (particle && (parameter.block == "mass" || parameter.block == "decay"))
      return parameter.codes == std::vector{std::abs(model.particles[*particle].pdg)};
  }
  return std::ranges::equal(words, parameter.codes,
                            [](const std::string& word, int code) { return parse_int(word) == code; });
}

std::vector<std::string> names_meant(const Setting& setting, const std::vector<ParameterInfo>& all,
                                     const Model& model) {
  std::string first = lower_case(setting.target[0]);
  if (setting.target.size() == 1) return {setting.target[0].substr(first.starts_with("mdl_") ? 4 : 0)};
  if (first == "width") first = "decay";
  std::vector<std::string> names;
  for (const ParameterInfo& parameter : all) {
    if (parameter.block == first && is_meant(parameter, std::span(setting.target).subspan(1), model))
      names.push_back(parameter.name);
  }
  if (!names.empty()) return names;
  throw UserError(setting.where, "the model {} has no input '{}'; `feynjit info --parameters` lists them",
                  model.name, fmt::join(setting.target, " "));
}

std::vector<double> real_values(const Parameters& parameters) {
  std::vector<double> values;
  for (const ParameterInfo& parameter : parameters.list()) values.push_back(parameter.value.real());
  return values;
}

}  // namespace

void apply_setting(const Setting& setting, Parameters& parameters) {
  const std::vector<ParameterInfo> all = parameters.list();
  const ParameterTable& table = parameters.model().parameters;
  for (const std::string& name : names_meant(setting, all, parameters.model())) {
    const auto index = table.find_in_any_case(name);
    // Cards often set every coefficient, also those that a restriction has fixed at the same value.
    if (!index || all[*index].value != setting.value) parameters.set(name, setting.value, setting.where);
  }
}

std::string describe_changes(const Parameters& before, const Parameters& after) {
  std::map<std::pair<std::string, std::vector<int>>, std::complex<double>> old_values;
  for (const ParameterInfo& old : before.list()) old_values.try_emplace({old.block, old.codes}, old.value);
  std::string text;
  for (const ParameterInfo& now : after.list()) {
    if (!now.adjustable) continue;
    const auto old = old_values.find({now.block, now.codes});
    if (old != old_values.end() && old->second == now.value) continue;
    text += fmt::format("set param_card {} {} {:#}", now.block, fmt::join(now.codes, " "), now.value.real());
    text += old == old_values.end() ? "\n" : fmt::format(" # orig: {:#}\n", old->second.real());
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
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i].adjustable && std::abs(values[i] - first[i].value.real()) > 0)
      generic.set(first[i].name, values[i]);
  }
  return generic;
}

}  // namespace feynjit::reweight
