#include "ir/cards/polarisation.h"

#include <algorithm>
#include <set>

#include "ir/support/text.h"

namespace feynjit {
namespace {

bool has_state(const Particle& particle, int helicity) {
  const int size = std::abs(helicity);
  const int highest = highest_helicity(particle.spin);
  if (particle.is_fermion() && size % 2 == 0) return false;
  return particle.mass ? size <= highest : size == highest;
}

std::set<int> read_states(std::string_view text, const Location& where) {
  std::set<int> states;
  const std::string letters = lower_case(text);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const char c = letters[i];
    if (c == 't') {
      states.insert({-1, 1});
    } else if (c == 'l' || c == 'r') {
      states.insert(c == 'l' ? -1 : 1);
    } else if (c == '+' || c == '-') {
      const int size = is_digit(letters[i + 1]) ? letters[++i] - '0' : 1;
      states.insert(c == '+' ? size : -size);
    } else if (is_digit(c)) {
      states.insert(c - '0');
    } else if (c != ',' && !is_space(c)) {
      throw UserError(where, "the polarisation {{{}}} is not supported; use L, R, T, 0 or signed helicities",
                      text);
    }
  }
  if (states.empty()) throw UserError(where, "the braces of a polarisation are empty");
  return states;
}

}  // namespace

std::vector<int> parse_polarisation(std::string_view text, const std::vector<int>& particles,
                                    const Model& model, const Location& where) {
  const std::set<int> states = read_states(text, where);
  const bool transverse = text.find_first_of("tT") != std::string_view::npos;
  for (const int index : particles) {
    const Particle& particle = model.particles[index];
    if (particle.spin != model.particles[particles[0]].spin)
      throw UserError(where, "the polarisation {{{}}} is on a multiparticle of mixed spins; split it", text);
    if (particle.spin == Spin::scalar || (transverse && particle.spin != Spin::vector) ||
        !std::ranges::all_of(states, [&](int helicity) { return has_state(particle, helicity); }))
      throw UserError(where, "'{}' has no polarisation {{{}}}", particle.name, text);
  }
  return {states.begin(), states.end()};
}

void check_polarisations(const ProcessLine& line, const Model& model) {
  for (const LegChoice& a : line.outgoing) {
    for (const LegChoice& b : line.outgoing) {
      const auto shared = std::ranges::find_first_of(a.particles, b.particles);
      if (shared == a.particles.end() || a.helicities == b.helicities) continue;
      if (a.helicities.empty() ||
          std::ranges::find_first_of(a.helicities, b.helicities) != a.helicities.end())
        throw UserError(line.where,
                        "two outgoing '{}' have polarisations that overlap, which is ambiguous; make them "
                        "equal or disjoint",
                        model.particles[*shared].name);
    }
  }
}

}  // namespace feynjit
