#include "ir/model/add_model.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/model/builtin_functions.h"
#include "ir/model/particle_names.h"
#include "ir/model/renaming.h"
#include "ir/model/ufo_folder.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

bool is_same_formula(const Expression& a, const Expression& b) {
  return a.kind == b.kind && a.text == b.text && std::ranges::equal(a.operands, b.operands, is_same_formula);
}

/// `name`, with MadGraph's suffix if it is taken.
std::string free_name(const std::string& name, const auto& is_taken) {
  std::string candidate = name;
  for (int k = 1; is_taken(candidate); ++k) candidate = fmt::format("{}__{}", name, k);
  return candidate;
}

template <class Entry>
std::string free_name_in(const std::vector<Entry>& table, const std::string& name) {
  return free_name(
      name, [&](const std::string& each) { return std::ranges::count(table, each, &Entry::name) > 0; });
}

/// Gives the index of the first of `more`.
template <class Entry>
int append_entries(std::vector<Entry>& table, const std::vector<Entry>& more) {
  const auto first = static_cast<int>(table.size());
  table.insert(table.end(), more.begin(), more.end());
  return first;
}

class ModelMerger {
 public:
  ModelMerger(Model& base, Model added, const Location& where)
      : base_(base), added_(std::move(added)), where_(where) {}

  void merge(const std::map<std::string, std::string>& identified) && {
    for (const auto& [own, other] : identified) identify(own, other);
    merge_orders();
    rename_functions();
    merge_parameters();
    for (Structure& form_factor : added_.form_factors) {
      const std::string name = free_name_in(base_.form_factors, form_factor.name);
      renaming_[form_factor.name] = name;
      form_factor.name = name;
    }
    rename_in_tables(added_, renaming_);
    for (const std::string& name : clashing_functions())
      refuse("both models have a function '{}', in which a name stands for different things; rename one",
             name);
    base_.parameters.functions.merge(added_.parameters.functions);
    append_entries(base_.form_factors, added_.form_factors);
    merge_particles(append_entries(base_.propagators, added_.propagators));
    merge_vertices();
  }

 private:
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) const {
    throw UserError(where_, "cannot add the model {}: {}", added_.name,
                    fmt::format(cause, std::forward<Args>(args)...));
  }

  [[nodiscard]] int particle_named(const Model& model, const std::string& name) const {
    Model conventional{.particles = model.particles, .case_sensitive = model.case_sensitive};
    use_conventional_names(conventional);
    if (const auto own = model.find_particle(name)) return *own;
    if (const auto usual = conventional.find_particle(name)) return *usual;
    refuse("{} has no particle '{}'", model.name, name);
  }

  void identify(const std::string& own_name, const std::string& other_name) {
    const int own = particle_named(added_, own_name), other = particle_named(base_, other_name);
    particles_[own] = other;
    particles_.try_emplace(added_.particles[own].anti, base_.particles[other].anti);
  }

  void merge_orders() {
    for (const CouplingOrder& order : added_.orders) {
      if (order.has_loops) refuse("it is made for loops; import it, and add the other model to it");
      auto same = std::ranges::find(base_.orders, order.name, &CouplingOrder::name);
      if (same == base_.orders.end()) same = base_.orders.insert(same, order);
      same->hierarchy = std::min(same->hierarchy, order.hierarchy);
      if (order.cap) same->cap = std::min(*order.cap, same->cap.value_or(*order.cap));
      same->has_loops = false;
      orders_.push_back(static_cast<int>(same - base_.orders.begin()));
    }
    for (Vertex& vertex : base_.vertices) vertex.orders.resize(base_.orders.size());
  }

  /// Python's and cmath's own mean the same however a model spells them out.
  [[nodiscard]] std::vector<std::string> clashing_functions() const {
    std::vector<std::string> names;
    for (const auto& [name, own] : added_.parameters.functions) {
      const auto other = base_.parameters.functions.find(name);
      if (other == base_.parameters.functions.end() ||
          (own.arguments == other->second.arguments && is_same_formula(own.body, other->second.body)))
        continue;
      if (!call_builtin(name, std::vector<Series>(own.arguments.size())).refusal.empty())
        names.push_back(name);
    }
    return names;
  }

  void rename_functions() {
    auto& functions = added_.parameters.functions;
    Renaming renaming;
    for (const std::string& name : clashing_functions()) {
      const std::string fresh = free_name(name, [&](const std::string& each) {
        return functions.contains(each) || base_.parameters.functions.contains(each);
      });
      auto entry = functions.extract(name);
      entry.key() = renaming[name + '('] = fresh;
      functions.insert(std::move(entry));
    }
    rename_in_tables(added_, renaming);
    for (Parameter& parameter : added_.parameters.entries) rename_in(parameter.formula, renaming);
    for (RunningTerm& term : added_.parameters.running) rename_in(term.rate, renaming);
    has_renamed_functions_ = !renaming.empty();
  }

  /// The parameter of the base that has the same place in a param card.
  [[nodiscard]] std::optional<int> input_in_place_of(int index) const {
    const Parameter& input = added_.parameters.entries[index];
    const std::vector<Parameter>& entries = base_.parameters.entries;
    for (const auto& [own, other] : particles_) {
      for (const auto member : {&Particle::mass, &Particle::width}) {
        if (added_.particles[own].*member == index && !is_zero(base_, base_.particles[other].*member))
          return base_.particles[other].*member;
      }
    }
    const auto same = std::ranges::find_if(entries, [&](const Parameter& other) {
      return other.block == input.block && other.codes == input.codes;
    });
    return same == entries.end() ? std::nullopt : std::optional(static_cast<int>(same - entries.begin()));
  }

  /// The parameter of the base that a computed one stands for.
  [[nodiscard]] std::optional<int> namesake_of(const Parameter& computed) const {
    const std::optional<int> index = base_.parameters.find(computed.name);
    if (!index) return std::nullopt;
    const Parameter& other = base_.parameters.entries[*index];
    Expression formula = computed.formula;
    rename_in(formula, renaming_);
    if (computed.name == "ZERO" || is_same_formula(other.formula, formula)) return index;
    // MadGraph keeps a different formula only once it has renamed something. The built-in model has names of
    // its own for what it computes, so a namesake there may mean anything.
    const bool is_private =
        other.role == Parameter::Role::dependent && other.where.file.starts_with(builtin_prefix);
    return renaming_.empty() && !has_renamed_functions_ && !is_private ? index : std::nullopt;
  }

  void merge_parameters() {
    ParameterTable& table = base_.parameters;
    const std::size_t first_new = table.entries.size();
    for (int index = 0; index < std::ssize(added_.parameters.entries); ++index) {
      Parameter own = added_.parameters.entries[index];
      const std::string name = own.name;
      std::optional<int> place =
          own.role == Parameter::Role::input ? input_in_place_of(index) : namesake_of(own);
      if (!place) {
        own.name = free_name(name, [&](const std::string& each) {
          return table.find(each) || (each != name && added_.parameters.find(each));
        });
        place = table.add(std::move(own));
      }
      parameters_.push_back(*place);
      if (table.entries[*place].name != name) renaming_[name] = table.entries[*place].name;
    }
    for (Parameter& own : std::span(table.entries).subspan(first_new)) rename_in(own.formula, renaming_);
    if (!table.alpha_s) table.alpha_s = in_base(added_.parameters.alpha_s);
    const std::vector<RunningTerm> known = table.running;
    for (RunningTerm term : added_.parameters.running) {
      term.parameter = parameters_[term.parameter];
      for (int& factor : term.factors) factor = parameters_[factor];
      rename_in(term.rate, renaming_);
      const auto is_same = [&term](const RunningTerm& other) {
        return other.parameter == term.parameter && std::ranges::is_permutation(other.factors, term.factors);
      };
      if (std::ranges::none_of(known, is_same)) table.running.push_back(std::move(term));
    }
  }

  [[nodiscard]] std::optional<int> in_base(std::optional<int> parameter) const {
    return parameter ? std::optional(parameters_[*parameter]) : std::nullopt;
  }

  static bool is_zero(const Model& model, std::optional<int> parameter) {
    return !parameter || lower_case(model.parameters.entries[*parameter].name) == "zero";
  }

  /// A mass or width that one model lacks comes from the other.
  void unite(const Particle& own, Particle& other) {
    const bool is_own_anti = added_.particles[own.anti].pdg == own.pdg;
    if (own.spin != other.spin || own.colour != other.colour ||
        is_own_anti != (base_.particles[other.anti].pdg == other.pdg)) {
      refuse("its '{}' and the '{}' of {} are one particle, but differ in spin, colour or antiparticle",
             own.name, other.name, base_.name);
    }
    for (const auto member : {&Particle::mass, &Particle::width}) {
      if (is_zero(added_, own.*member) || in_base(own.*member) == other.*member) continue;
      if (is_zero(base_, other.*member)) {
        other.*member = in_base(own.*member);
        continue;
      }
      const Parameter &ours = added_.parameters.entries[*(own.*member)],
                      &theirs = base_.parameters.entries[*(other.*member)];
      if (ours.name == theirs.name && ours.role == Parameter::Role::dependent) continue;
      refuse("the {} of '{}' is its {}, which is not the {} of {}; give both the same place in a param card",
             member == &Particle::mass ? "mass" : "width", own.name, ours.name, theirs.name, base_.name);
    }
  }

  void merge_particles(int first_propagator) {
    const auto count = static_cast<int>(added_.particles.size());
    for (int index = 0; index < count; ++index) {
      if (const std::optional<int> same = base_.find_pdg(added_.particles[index].pdg))
        particles_.try_emplace(index, *same);
    }
    for (const auto& [own, other] : particles_) unite(added_.particles[own], base_.particles[other]);
    base_.case_sensitive = base_.case_sensitive || added_.case_sensitive;
    const std::size_t first_new = base_.particles.size();
    for (int index = 0; index < count; ++index) {
      if (!particles_.try_emplace(index, base_.particles.size()).second) continue;
      Particle own = added_.particles[index];
      const std::string name = free_name_in(base_.particles, own.name);
      if (name != own.name)
        spdlog::warn("{}both models have a particle '{}'; that of {} is '{}'", where_.prefix(), own.name,
                     added_.name, name);
      own.name = name;
      own.mass = in_base(own.mass);
      own.width = in_base(own.width);
      if (own.propagator) *own.propagator += first_propagator;
      base_.particles.push_back(std::move(own));
    }
    for (Particle& own : std::span(base_.particles).subspan(first_new)) own.anti = particles_.at(own.anti);
  }

  static std::multiset<std::string> structures_of(const Model& model, const Vertex& vertex) {
    std::multiset<std::string> texts;
    for (const Vertex::Term& term : vertex.terms) {
      std::string text = model.colour[term.colour].text + ";" + model.lorentz[term.lorentz].text;
      std::erase_if(text, is_space);
      texts.insert(std::move(text));
    }
    return texts;
  }

  /// `vertex` has the particles and the orders of the base.
  bool is_repeated(const Vertex& vertex, std::span<const Vertex> known) {
    for (const Vertex& other : known) {
      if (!std::ranges::is_permutation(other.particles, vertex.particles) || other.orders != vertex.orders)
        continue;
      if (structures_of(base_, other) == structures_of(added_, vertex)) return true;
      // It writes its structures in its own way, so equal ones would be added twice.
      if (other.where.file.starts_with(builtin_prefix)) {
        refuse(
            "its vertex {} has the particles and the orders of '{}' in the built-in model, and may repeat "
            "it; "
            "name a folder that holds MadGraph's own {} with --model-path",
            vertex.name, other.name, base_.name);
      }
    }
    return false;
  }

  void merge_vertices() {
    const std::vector<Vertex> known = base_.vertices;
    const int colour = append_entries(base_.colour, added_.colour),
              lorentz = append_entries(base_.lorentz, added_.lorentz);
    std::map<int, int> couplings;
    std::vector<std::string> repeated;
    for (Vertex vertex : added_.vertices) {
      for (int& particle : vertex.particles) particle = particles_.at(particle);
      const std::vector<int> powers = std::exchange(vertex.orders, std::vector<int>(base_.orders.size()));
      for (std::size_t k = 0; k < powers.size(); ++k) vertex.orders[orders_[k]] = powers[k];
      if (is_repeated(vertex, known)) {
        repeated.push_back(vertex.name);
        continue;
      }
      for (Vertex::Term& term : vertex.terms) {
        const auto [place, is_new] = couplings.try_emplace(term.coupling, base_.couplings.size());
        if (is_new) {
          Coupling coupling = added_.couplings[term.coupling];
          coupling.name = free_name_in(base_.couplings, coupling.name);
          base_.couplings.push_back(std::move(coupling));
        }
        term = {term.colour + colour, term.lorentz + lorentz, place->second, term.sign};
      }
      base_.vertices.push_back(std::move(vertex));
    }
    if (repeated.empty()) return;
    spdlog::warn("{}{} of the vertices of {}, such as {}, are in {} already, whose couplings hold",
                 where_.prefix(), repeated.size(), added_.name, repeated[0], base_.name);
  }

  Model& base_;
  Model added_;
  const Location& where_;
  Renaming renaming_;
  bool has_renamed_functions_ = false;
  // The index in the base of each entry of the added model.
  std::map<int, int> particles_;
  std::vector<int> parameters_, orders_;
};

}  // namespace

void add_model(Model& base, Model added, const std::map<std::string, std::string>& identified,
               const Location& where) {
  ModelMerger(base, std::move(added), where).merge(identified);
}

}  // namespace feynjit
