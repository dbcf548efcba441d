#include "ir/diagrams/expansion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ir/model/input_names.h"

namespace feynjit {
namespace {

std::set<int> vertices_in(const DiagramGraph& graph) {
  std::set<int> vertices;
  for (const ClosingTerm& term : graph.terms) vertices.insert(term.join.vertex);
  for (const Node& node : graph.nodes) {
    for (const Join& join : node.joins) vertices.insert(join.vertex);
  }
  return vertices;
}

/// The inputs at values that have nothing to do with each other.
Parameters with_unrelated_values(Parameters parameters, std::span<const std::string> inputs) {
  std::vector<double> values(inputs.size());
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = std::log(2.5 + static_cast<double>(k));
  parameters.set(std::vector<std::string_view>(inputs.begin(), inputs.end()), values);
  return parameters;
}

}  // namespace

Expansion::Expansion(const Subprocess& subprocess, const Parameters& parameters,
                     std::vector<std::string> inputs)
    : names_(std::move(inputs)), inputs_(inputs_named(parameters.model(), names_)) {
  const ParameterTable& table = parameters.model().parameters;
  if (table.alpha_s && std::ranges::count(inputs_, *table.alpha_s) > 0) {
    throw UserError({"wrt"},
                    "there is no polynomial in {}, which each event brings; split the value by `orders`",
                    table.entries[*table.alpha_s].name);
  }
  const DiagramGraph whole = subprocess.generator->generate(subprocess.chain);
  model_ = expand_model(parameters, inputs_, vertices_in(whole));
  graph_ = expand_graph(whole, model_, model_.at(parameters), names_, *subprocess.chain.line);
  check_freedom(parameters);
}

void Expansion::check_freedom(const Parameters& original) const {
  const Model& model = original.model();
  const auto try_out = [&](std::span<const std::string> inputs) {
    const Parameters moved = with_unrelated_values(original, inputs);
    if (model.parameters.running.empty()) return;
    // A coupling refuses to be read if it would run.
    for (const auto& [vertex, pieces] : model_.pieces) is_zero_vertex(vertex, moved);
  };
  if (model.assumptions.empty() && model.parameters.running.empty()) return;
  try {
    try_out(names_);
  } catch (const UserError&) {
    for (const std::string& name : names_) {
      try {
        try_out({&name, 1});
      } catch (const UserError& error) {
        throw UserError({"wrt"}, "{} cannot be varied: {}", name, error.what());
      }
    }
    throw;
  }
}

bool Expansion::holds_for(const Parameters& original, const Parameters& own) const try {
  check_freedom(original);
  return automatic_widths_of(original) == model_.automatic_widths &&
         std::ranges::all_of(graph_.zero_vertices,
                             [&own](int vertex) { return is_zero_vertex(vertex, own); });
} catch (const UserError&) {
  return false;  // the next plan reports it
}

std::vector<double> Expansion::columns_and_products(const Parameters& original) const {
  const std::vector<ParameterInfo> all = original.list();
  std::vector<double> numbers;
  for (const InputProduct& product : graph_.products) {
    double value = 1;
    for (const int factor : product) value *= all[inputs_[factor]].value.real();
    numbers.insert(numbers.end(), {static_cast<double>(column_of(product, inputs_.size())), value});
  }
  return numbers;
}

}  // namespace feynjit
