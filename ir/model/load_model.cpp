#include "ir/model/load_model.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/model/complex_mass.h"
#include "ir/model/evaluator.h"
#include "ir/model/particle_names.h"
#include "ir/model/restriction.h"
#include "ir/model/ufo_tables.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

struct Source {
  ModelFiles files;
  std::optional<std::string> restriction;  ///< a file's name
};

std::optional<std::string> find_restriction(const ModelFiles& files, const std::string& name,
                                            const Location& where) {
  const auto file_of = [](const std::string& restriction) { return "restrict_" + restriction + ".dat"; };
  // A built-in model that shares another's tables keeps its own default values in restrict_full.dat.
  if (lower_case(name) == "full" && !(files.is_builtin() && files.has(file_of("full")))) return std::nullopt;
  if (files.has(file_of(name))) return file_of(name);
  std::vector<std::string> known = files.restrictions();
  for (const std::string& candidate : known)
    if (lower_case(candidate) == lower_case(name)) return file_of(candidate);
  if (std::ranges::find(known, "full") == known.end()) known.emplace_back("full");
  const std::filesystem::path card = files.path(file_of(name));
  const std::string advice =
      files.is_builtin()
          ? fmt::format(" (your own card goes in {}/{}, beside the process card or under --model-path)",
                        card.parent_path().filename().string(), file_of(name))
          : "";
  throw UserError(where, "the model has no restriction '{}', only {}{}{}", name, fmt::join(known, ", "),
                  advice, suggestion(name, known));
}

/// A hyphen may belong to the model's own name, so the whole name is tried first.
Source find_source(const ModelRequest& request) {
  if (const auto files = ModelFiles::find(request.name, request.folders)) {
    const std::string card = "restrict_default.dat";
    return {*files, files->has(card) ? std::optional(card) : std::nullopt};
  }
  const std::size_t hyphen = request.name.rfind('-');
  const std::string model = request.name.substr(0, hyphen);
  if (const auto files = ModelFiles::find(model, request.folders))
    return {*files, find_restriction(*files, request.name.substr(hyphen + 1), request.where)};
  throw UserError(
      request.where,
      "cannot find the model '{}'; name the folder that holds it with --model-path or FEYNJIT_MODEL_PATH{}",
      request.name, suggestion(model, ModelFiles::available(request.folders)));
}

/// Enters in the tables what no param card can change.
void settle_structure(Model& model) {
  const std::vector<Series> values = evaluate_parameters(model.parameters, model.parameters.defaults());
  for (Coupling& coupling : model.couplings)
    split_into_parts(coupling, evaluate_formula(coupling.formula, model.parameters, values));
  for (Particle& particle : model.particles)
    for (std::optional<int>* parameter : {&particle.mass, &particle.width})
      if (*parameter && values[**parameter].is_fixed_zero()) parameter->reset();
}

}  // namespace

void split_into_parts(Coupling& coupling, const Series& value) {
  if (!value.refusal.empty())
    coupling.refusal = fmt::format("cannot use the coupling {}: {}", coupling.name, value.refusal);
  for (const Series::Term& term : value.terms)
    coupling.parts.push_back({term.power, term.fixed ? std::optional(term.value) : std::nullopt});
  // Only a restriction removes a coupling: without one, MadGraph counts its diagrams.
  if (value.is_fixed_zero()) coupling.parts.push_back({0, 0.0});
}

std::shared_ptr<const Model> load_model(const ModelRequest& request) {
  const auto [files, restriction] = find_source(request);
  Model model = read_ufo_tables(UfoObjects(files));
  model.name = request.name;
  if (!request.keep_names) use_conventional_names(model);
  if (restriction) {
    model.restriction_file = files.path(*restriction);
    read_restriction_values(model.parameters, SlhaCard(files.read(*restriction), model.restriction_file));
  }
  if (request.complex_mass_scheme) use_complex_masses(model, request.where);
  if (restriction) restrict_model(model);
  settle_structure(model);
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace feynjit
