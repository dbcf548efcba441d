#include "ir/model/strong_vertices.h"

#include <algorithm>

#include "ir/model/evaluator.h"

namespace feynjit {
namespace {

std::vector<bool> strong_couplings(const Model& model) {
  std::vector<bool> strong(model.couplings.size());
  if (std::ranges::all_of(model.particles, [](const Particle& particle) { return particle.colour == 1; }))
    return strong;
  ParameterTable table = model.parameters;
  for (const std::optional<int> parameter : {table.find("G"), table.find_in_any_case("aS")}) {
    if (!parameter) continue;
    // With the parameter as the variable, whatever depends on it is no constant.
    table.alpha_s = parameter;
    const std::vector<Series> values = evaluate_parameters(table, table.defaults());
    for (std::size_t i = 0; i < strong.size(); ++i)
      strong[i] = strong[i] || !evaluate_formula(model.couplings[i].formula, table, values).is_constant();
  }
  return strong;
}

}  // namespace

std::vector<bool> strong_vertices(const Model& model) {
  const std::vector<bool> couplings = strong_couplings(model);
  const auto order = static_cast<std::size_t>(std::ranges::find(model.orders, "QCD", &CouplingOrder::name) -
                                              model.orders.begin());
  const auto is_gluon = [&](int index) {
    const Particle& particle = model.particles[index];
    return particle.colour == 8 && particle.spin == Spin::vector && !particle.mass;
  };
  std::vector<bool> strong;
  strong.reserve(model.vertices.size());
  for (const Vertex& vertex : model.vertices) {
    strong.push_back((order < vertex.orders.size() && vertex.orders[order] != 0) ||
                     std::ranges::any_of(vertex.particles, is_gluon) ||
                     std::ranges::any_of(vertex.terms,
                                         [&](const Vertex::Term& term) { return couplings[term.coupling]; }));
  }
  return strong;
}

}  // namespace feynjit
