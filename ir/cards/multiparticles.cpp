#include "ir/cards/multiparticles.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "ir/support/text.h"

namespace feynjit {
namespace {

constexpr std::size_t max_alternatives = 100;

std::optional<std::vector<int>> find_codes(const Model& model, const std::vector<int>& codes) {
  std::vector<int> particles;
  for (const int code : codes) {
    const auto particle = model.find_pdg(code);
    if (!particle) return std::nullopt;
    particles.push_back(*particle);
  }
  return particles;
}

bool overlap(const Alternatives& left, const Alternatives& right) {
  for (const std::vector<int>& first : left)
    for (const std::vector<int>& second : right)
      if (std::ranges::find_first_of(first, second) != first.end()) return true;
  return false;
}

/// Every choice of one list from each side, joined.
Alternatives product(const Alternatives& left, const Alternatives& right) {
  Alternatives result;
  for (const std::vector<int>& first : left) {
    for (const std::vector<int>& second : right) {
      result.push_back(first);
      for (const int particle : second) add_once(result.back(), particle);
    }
  }
  return result;
}

std::vector<std::string_view> take_words_and_bars(ProcessTokens& tokens) {
  std::vector<std::string_view> words;
  while (tokens.peek().is_word || tokens.peek().text == "|") {
    if (tokens.peek().polarisation)
      throw UserError(tokens.where(), "a definition cannot hold a polarisation; write it in the process");
    words.push_back(tokens.take().text);
  }
  if (words.empty()) tokens.unexpected("a particle");
  return words;
}

}  // namespace

void add_once(std::vector<int>& list, int particle) {
  if (std::ranges::find(list, particle) == list.end()) list.push_back(particle);
}

void Multiparticles::use_model(std::shared_ptr<const Model> model) {
  if (const auto previous = std::exchange(model_, std::move(model))) carry_over(*previous);
  add_defaults();
  for (const char* name : {"p", "j"})
    if (definitions_.contains(name)) fit_partons(definitions_[name][0]);
  std::vector<int> all(model_->particles.size());
  std::iota(all.begin(), all.end(), 0);
  sort(all);
  definitions_["all"] = {all};
}

void Multiparticles::carry_over(const Model& previous) {
  for (const auto& [name, before] : std::exchange(definitions_, {})) {
    Alternatives after;
    for (std::vector<int> codes : before) {
      for (int& entry : codes) entry = previous.particles[entry].pdg;
      if (const auto particles = find_codes(*model_, codes)) after.push_back(*particles);
    }
    if (after.size() == before.size()) definitions_[key(name)] = after;
  }
}

void Multiparticles::add_defaults() {
  const std::vector<int> partons = {21, 2, 4, 1, 3, -2, -4, -1, -3};
  const std::map<std::string, std::vector<int>> defaults = {
      {"p", partons},   {"j", partons},       {"l+", {-11, -13}},
      {"l-", {11, 13}}, {"vl", {12, 14, 16}}, {"vl~", {-12, -14, -16}},
  };
  for (const auto& [name, codes] : defaults)
    if (const auto particles = find_codes(*model_, codes))
      definitions_.try_emplace(name, Alternatives{*particles});
}

/// The b quark is a parton if it is massless, and the photon if the model is made for QED corrections.
void Multiparticles::fit_partons(std::vector<int>& partons) const {
  const auto b_quark = model_->find_pdg(5);
  if (!b_quark) return;
  const auto include = [&](int particle, bool wanted) {
    if (wanted) return add_once(partons, particle);
    std::erase(partons, particle);
  };
  const Particle& b = model_->particles[*b_quark];
  include(*b_quark, !b.mass);
  include(b.anti, !b.mass);
  if (const auto photon = model_->find_pdg(22))
    include(*photon, std::ranges::any_of(model_->orders, [](const CouplingOrder& order) {
      return order.name == "QED" && order.has_loops;
    }));
}

/// MadGraph's order, which decides the order of the legs in each subprocess.
void Multiparticles::sort(std::vector<int>& particles) const {
  std::multimap<std::tuple<bool, int, bool, bool>, int> ranked;
  for (const int index : particles) {
    const Particle& particle = model_->particles[index];
    ranked.emplace(std::tuple(particle.mass.has_value(), -std::abs(particle.colour), particle.is_fermion(),
                              particle.pdg < 0),
                   index);
  }
  particles.clear();
  for (const auto& [rank, index] : ranked) particles.push_back(index);
}

void Multiparticles::define(std::string_view text, const Location& where) {
  ProcessTokens tokens(text, where);
  if (!tokens.peek().is_word) tokens.unexpected("the name to define");
  const std::string_view name = tokens.take().text;
  if (model_->find_particle(name))
    throw UserError(where, "'{}' is a particle of the model; define another name", name);
  tokens.accept("=");
  Alternatives alternatives = combine(take_words_and_bars(tokens), Repeats::merged, where);
  if (tokens.accept("/"))
    for (const std::string_view word : take_words_and_bars(tokens))
      for (const int particle : particles(word, where))
        for (std::vector<int>& list : alternatives) std::erase(list, particle);
  if (!tokens.peek().text.empty()) tokens.unexpected("a particle");
  if (alternatives.size() == 1) sort(alternatives[0]);
  definitions_[key(name)] = std::move(alternatives);
}

std::string Multiparticles::key(std::string_view name) const {
  return model_->case_sensitive ? std::string(name) : lower_case(name);
}

std::optional<Alternatives> Multiparticles::find(std::string_view word) const {
  if (const auto particle = model_->find_particle(word)) return Alternatives(1, {*particle});
  if (const auto defined = definitions_.find(key(word)); defined != definitions_.end())
    return defined->second;
  if (const auto code = parse_int(word))
    if (const auto particle = model_->find_pdg(*code)) return Alternatives(1, {*particle});
  return std::nullopt;
}

Alternatives Multiparticles::get(std::string_view word, const Location& where) const {
  if (auto found = find(word)) {
    if (found->front().empty()) throw UserError(where, "'{}' is defined to hold no particle", word);
    return std::move(*found);
  }
  std::vector<std::string> names;
  names.reserve(model_->particles.size() + definitions_.size());
  for (const Particle& particle : model_->particles) names.push_back(particle.name);
  for (const auto& definition : definitions_) names.push_back(definition.first);
  throw UserError(where, "the model {} has no particle '{}'{}", model_->name, word, suggestion(word, names));
}

std::vector<int> Multiparticles::particles(std::string_view word, const Location& where) const {
  if (word != "|")
    if (Alternatives found = get(word, where); found.size() == 1) return std::move(found[0]);
  throw UserError(where, "'{}' gives alternatives, which only a required s-channel can have", word);
}

Alternatives Multiparticles::combine(const std::vector<std::string_view>& words, Repeats repeats,
                                     const Location& where) const {
  Alternatives result;
  Alternatives current(1);
  for (std::size_t i = 0; i <= words.size(); ++i) {
    if (i == words.size() || words[i] == "|") {
      if (current[0].empty()) throw UserError(where, "'|' needs a particle on each side");
      result.insert(result.end(), current.begin(), current.end());
      current = Alternatives(1);
      continue;
    }
    const Alternatives next = get(words[i], where);
    if (result.size() + (current.size() * next.size()) > max_alternatives)
      throw UserError(where, "this makes more than {} alternatives, which is the limit", max_alternatives);
    if (repeats == Repeats::refused && overlap(current, next))
      throw UserError(where,
                      "'{}' repeats a required s-channel, and only one of each can be asked for; for two "
                      "resonances write a decay chain, as in 'z z, z > e+ e-'",
                      words[i]);
    current = product(current, next);
  }
  return result;
}

}  // namespace feynjit
