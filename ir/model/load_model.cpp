#include "ir/model/load_model.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "ir/model/add_model.h"
#include "ir/model/complex_mass.h"
#include "ir/model/evaluator.h"
#include "ir/model/evolution.h"
#include "ir/model/fortran_functions.h"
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

UserError no_such_model(const std::string& name, const std::string& meant, const ModelRequest& request,
                        const Location& where) {
  return UserError(
      where,
      "cannot find the model '{}'; name the folder that holds it with --model-path or FEYNJIT_MODEL_PATH{}",
      name, suggestion(meant, ModelFiles::available(request.folders)));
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
  throw no_such_model(request.name, model, request, request.where);
}

Model read_model(const ModelFiles& files, const std::string& name) {
  Model model = read_ufo_tables(UfoObjects(files));
  model.name = name;
  if (const std::string file = "Fortran/functions.f"; files.has(file))
    read_fortran_functions(files.read(file), files.path(file), model.parameters);
  return model;
}

/// A restriction freezes none of the inputs that come with them.
void add_models(Model& model, const ModelRequest& request) {
  const std::size_t own_parameters = model.parameters.entries.size();
  for (const auto& [name, identified, where] : request.additions) {
    const std::optional<ModelFiles> files = ModelFiles::find(name, request.folders);
    if (!files) throw no_such_model(name, name, request, where);
    add_model(model, read_model(*files, name), identified, where);
    model.name += " + " + name;
  }
  if (model.restriction_file.empty()) return;
  for (Parameter& input : std::span(model.parameters.entries).subspan(own_parameters)) {
    if (input.role != Parameter::Role::input) continue;
    if (input.value == 0) input.value = adjustable_zero;
    if (input.value == 1) input.value = adjustable_one;
  }
}

/// The scales come after the restriction, which would freeze them at zero. Its card may still give them.
void add_running(Model& model, const std::optional<SlhaCard>& card) {
  const std::size_t own_parameters = model.parameters.entries.size();
  solve_running(model);
  for (Parameter& input : std::span(model.parameters.entries).subspan(own_parameters)) {
    if (card && input.role == Parameter::Role::input) input.value = card->number(input).value_or(input.value);
  }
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
  Model model = read_model(files, request.name);
  std::optional<SlhaCard> card;
  if (restriction) {
    model.restriction_file = files.path(*restriction);
    read_restriction_values(model.parameters, card.emplace(files.read(*restriction), model.restriction_file));
  }
  add_models(model, request);
  if (!request.keep_names) use_conventional_names(model);
  if (request.complex_mass_scheme) use_complex_masses(model, request.where);
  if (restriction) restrict_model(model);
  add_running(model, card);
  settle_structure(model);
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace feynjit
