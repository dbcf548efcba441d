#include "ir/diagrams/standard_form.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>
#include <span>
#include <tuple>

namespace feynjit {
namespace {

struct PlacedLeg {
  ChainLeg leg;
  bool incoming = false;
  int place = 0, count = 1;  ///< of it or its decay products, in an event
};

std::vector<PlacedLeg> placed_legs(const Chain& chain) {
  std::vector<PlacedLeg> legs;
  int place = 0;
  for (const auto* side : {&chain.incoming, &chain.outgoing}) {
    for (const ChainLeg& leg : *side) {
      const int count = leg.decay ? static_cast<int>(leg.decay->final_state().size()) : 1;
      legs.push_back({leg, side == &chain.incoming, place, count});
      place += count;
    }
  }
  return legs;
}

/// A poor order only keeps subprocesses from sharing a plan: their graphs are compared in any case.
void sort_by_pattern(std::vector<PlacedLeg>& legs, const Model& model) {
  std::map<int, std::array<int, 4>> patterns;
  for (const PlacedLeg& placed : legs) {
    const int code = model.particles[placed.leg.particle].pdg;
    ++patterns[std::abs(code)][(placed.incoming ? 0 : 2) + (code < 0 ? 0 : 1)];
  }
  std::ranges::stable_sort(legs, {}, [&](const PlacedLeg& placed) {
    const Particle& particle = model.particles[placed.leg.particle];
    const int flavour = std::abs(particle.pdg);
    return std::tuple(!placed.incoming, !particle.mass, particle.spin, particle.colour, particle.pdg > 0,
                      patterns[flavour], -std::abs(particle.charge), flavour, placed.leg.helicities);
  });
}

StandardForm form_of(const Subprocess& given, const std::vector<PlacedLeg>& legs) {
  StandardForm form{given};
  Chain& chain = form.subprocess.chain;
  chain.incoming.clear();
  chain.outgoing.clear();
  chain.keeps_order = true;
  for (const PlacedLeg& placed : legs) {
    (placed.incoming ? chain.incoming : chain.outgoing).push_back(placed.leg);
    for (int k = 0; k < placed.count; ++k) form.places.push_back(placed.place + k);
  }
  return form;
}

/// Such a leg has the same states on either side, up to their order and their phases.
bool may_change_sides(const ChainLeg& leg, const Model& model) {
  const Particle& particle = model.particles[leg.particle];
  return !leg.decay && leg.helicities.empty() && !(particle.is_fermion() && particle.mass);
}

void change_sides(PlacedLeg& placed, const Model& model) {
  placed.incoming = !placed.incoming;
  placed.leg.particle = model.particles[placed.leg.particle].anti;
}

}  // namespace

StandardForm reordered(const Subprocess& given, const Model& model) {
  std::vector<PlacedLeg> legs = placed_legs(given.chain);
  sort_by_pattern(legs, model);
  return form_of(given, legs);
}

std::optional<StandardForm> crossed(const Subprocess& given, const Model& model) {
  if (given.chain.incoming.size() != 2 || given.chain.line->filters_s_channels()) return std::nullopt;
  std::vector<PlacedLeg> legs = placed_legs(given.chain);
  for (PlacedLeg& beam : std::span(legs).first(2)) {
    if (!may_change_sides(beam.leg, model)) return std::nullopt;
    change_sides(beam, model);
  }
  sort_by_pattern(legs, model);
  int beams = 0;
  for (PlacedLeg& placed : std::views::reverse(legs)) {
    if (beams == 2 || !may_change_sides(placed.leg, model)) continue;
    change_sides(placed, model);
    ++beams;
  }
  std::ranges::stable_partition(legs, &PlacedLeg::incoming);
  StandardForm form = form_of(given, legs);
  form.subprocess.is_crossable = true;
  form.subprocess.denominator = 1;
  return form;
}

}  // namespace feynjit
