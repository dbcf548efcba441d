#include "service/tools/reweight/parameter_points.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "service/engine/generic_point.h"

namespace feynjit::reweight {
namespace {

std::vector<double> real_values(const Parameters& parameters) {
  std::vector<double> values;
  for (const ParameterInfo& parameter : parameters.list()) values.push_back(parameter.value.real());
  return values;
}

}  // namespace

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
