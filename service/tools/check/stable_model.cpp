#include "service/tools/check/stable_model.h"

#include <cmath>

namespace feynjit::check {

std::shared_ptr<const Model> without_widths(const Model& model) {
  Model stable = model;
  stable.assumptions.clear();  // the user has had their warnings already
  for (Particle& particle : stable.particles) {
    // In this scheme the couplings hold the widths too.
    if (particle.width && model.complex_mass_scheme) {
      Parameter& width = stable.parameters.entries[*particle.width];
      width.role = Parameter::Role::frozen;
      width.value = 0;
    }
    particle.width.reset();
  }
  return std::make_shared<const Model>(std::move(stable));
}

Parameters carried_over(const Parameters& parameters, std::shared_ptr<const Model> copy) {
  Parameters carried(std::move(copy));
  const std::vector<ParameterInfo> given = parameters.list(), wanted = carried.list();
  std::vector<std::string_view> names;
  std::vector<double> values;
  for (std::size_t k = 0; k < given.size(); ++k) {
    if (!wanted[k].adjustable || std::isnan(given[k].value.real())) continue;
    names.emplace_back(given[k].name);
    values.push_back(given[k].value.real());
  }
  carried.set(names, values);
  return carried;
}

}  // namespace feynjit::check
