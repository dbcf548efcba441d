#include "ir/model/expanded_model.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "ir/model/load_model.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

/// The words of a formula, less those that it calls.
std::set<std::string> names_in_formula(std::string_view text) {
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::set<std::string> names;
  while (!text.empty()) {
    const std::string word(text.begin(), std::ranges::find_if_not(text, is_in_word));
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    if (!word.empty() && !trim(text).starts_with('(')) names.insert(word);
  }
  return names;
}

class ModelExpander {
 public:
  ModelExpander(const Model& original, std::span<const int> inputs, std::vector<int> automatic_widths)
      : original_(original), model_(original), formulas_(model_.parameters, inputs) {
    model_.vertices.clear();
    model_.couplings.clear();
    model_.assumptions.clear();
    for (const int input : inputs) names_.push_back(original.parameters.entries[input].name);
    result_.automatic_widths = std::move(automatic_widths);
    for (const int width : result_.automatic_widths) {
      formulas_.rule_out(width, {0, fmt::format("or may do so, since {} is Auto; give that width as a number",
                                                original.parameters.entries[width].name)});
    }
  }

  ExpandedModel run(const std::set<int>& vertices) && {
    for (const int vertex : vertices) result_.pieces[vertex] = split(original_.vertices[vertex]);
    for (int particle = 0; particle < std::ssize(original_.particles); ++particle) look_at(particle);
    result_.model = std::make_shared<const Model>(std::move(model_));
    return std::move(result_);
  }

 private:
  struct CouplingPieces {
    std::map<InputProduct, int> couplings;
    std::optional<NotPolynomial> fault;
  };

  [[nodiscard]] NotPolynomial dependence(const std::string& subject, int input,
                                         const std::string& how = "") const {
    return {input, fmt::format("{} depends on {}{}{}", subject, names_[input], how.empty() ? "" : " ", how)};
  }

  [[nodiscard]] std::string piece_name(const std::string& whole, const InputProduct& product) const {
    return product.empty() ? whole : fmt::format("{}[{}]", whole, name_of(product, names_));
  }

  const CouplingPieces& split(int coupling) {
    const auto [place, is_new] = couplings_.try_emplace(coupling);
    CouplingPieces& pieces = place->second;
    if (!is_new) return pieces;
    const Coupling& whole = original_.couplings[coupling];
    const ExpandedFormula expanded = formulas_.expand(whole.formula);
    if (const auto& fault = expanded.fault)
      pieces.fault = dependence("the coupling " + whole.name, fault->input, fault->cause);
    for (const auto& [product, formula] : expanded.terms) {
      pieces.couplings[product] = static_cast<int>(model_.couplings.size());
      model_.couplings.push_back(
          {.name = piece_name(whole.name, product), .where = whole.where, .formula = formula});
      split_into_parts(model_.couplings.back(), formulas_.value(formula));
    }
    return pieces;
  }

  ExpandedModel::Pieces split(const Vertex& vertex) {
    ExpandedModel::Pieces pieces;
    for (Vertex::Term term : vertex.terms) {
      const Structure& lorentz = original_.lorentz[term.lorentz];
      if (const std::optional<int> input = input_in(lorentz.text))
        pieces.fault = dependence("the Lorentz structure " + lorentz.name, *input, "outside its coupling");
      const CouplingPieces& couplings = split(term.coupling);
      if (couplings.fault) pieces.fault = couplings.fault;
      for (const auto& [product, coupling] : couplings.couplings) {
        const auto [piece, is_new] = pieces.vertices.try_emplace(product, model_.vertices.size());
        if (is_new) {
          model_.vertices.push_back(vertex);
          model_.vertices.back().name = piece_name(vertex.name, product);
          model_.vertices.back().terms.clear();
        }
        term.coupling = coupling;
        model_.vertices[piece->second].terms.push_back(term);
      }
    }
    return pieces;
  }

  /// One of the inputs that a structure depends on, be it through a form factor.
  std::optional<int> input_in(const std::string& text) {
    std::set<std::string> names = names_in_formula(text);
    for (std::size_t known = 0; known != names.size();) {
      known = names.size();
      for (const Structure& form_factor : original_.form_factors) {
        if (names.contains(form_factor.name)) names.merge(names_in_formula(form_factor.text));
      }
    }
    for (const std::string& name : names) {
      if (const std::optional<int> input = input_in(original_.parameters.find(name))) return input;
    }
    return std::nullopt;
  }

  std::optional<int> input_in(std::optional<int> parameter) {
    return parameter ? formulas_.parameter(*parameter).some_input() : std::nullopt;
  }

  void look_at(int particle) {
    const Particle& entry = original_.particles[particle];
    if (const std::optional<int> input = input_in(entry.mass))
      result_.of_legs[particle] = result_.of_lines[particle] =
          dependence("the mass of " + entry.name, *input);
    if (const std::optional<int> input = input_in(entry.width)) {
      const std::optional<NotPolynomial>& fault = formulas_.parameter(entry.width.value_or(0)).fault;
      result_.of_lines[particle] =
          dependence("the width of " + entry.name, *input, fault ? fault->cause : "");
    }
    if (!entry.propagator) return;
    const CustomPropagator& propagator = original_.propagators[*entry.propagator];
    if (const std::optional<int> input = input_in(propagator.numerator + " + " + propagator.denominator))
      result_.of_lines[particle] = dependence("the propagator of " + entry.name, *input);
  }

  const Model& original_;
  Model model_;
  FormulaExpander formulas_;
  std::vector<std::string> names_;
  std::map<int, CouplingPieces> couplings_;
  ExpandedModel result_;
};

}  // namespace

Parameters ExpandedModel::at(const Parameters& original) const {
  const std::vector<ParameterInfo> given = original.list();
  std::vector<std::string_view> names;
  std::vector<double> values;
  for (std::size_t index = 0; index < given.size(); ++index) {
    const double value = given[index].value.real();
    const Parameter& parameter = model->parameters.entries[index];
    if (parameter.role != Parameter::Role::input || !std::isfinite(value) || value == parameter.value)
      continue;
    names.push_back(parameter.name);
    values.push_back(value);
  }
  Parameters parameters(model);
  if (!names.empty()) parameters.set(names, values);
  return parameters;
}

std::vector<int> automatic_widths_of(const Parameters& parameters) {
  std::vector<int> widths;
  for (int index = 0; index < std::ssize(parameters.model().parameters.entries); ++index) {
    if (parameters.is_automatic(index)) widths.push_back(index);
  }
  return widths;
}

ExpandedModel expand_model(const Parameters& parameters, std::span<const int> inputs,
                           const std::set<int>& vertices) {
  return ModelExpander(parameters.model(), inputs, automatic_widths_of(parameters)).run(vertices);
}

}  // namespace feynjit
