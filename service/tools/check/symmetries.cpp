#include "service/tools/check/symmetries.h"

#include <algorithm>

#include "ir/diagrams/generate.h"

namespace feynjit::check {
namespace {

using Legs = std::vector<const ChainLeg*>;

/// The same for a particle and its antiparticle.
int kind_of(int particle, const Model& model) { return std::min(particle, model.particles[particle].anti); }

void add_outgoing(const Chain& chain, Legs& legs) {
  for (const ChainLeg& leg : chain.outgoing) {
    legs.push_back(&leg);
    if (leg.decay) add_outgoing(*leg.decay, legs);
  }
}

/// Those that decay too.
Legs all_legs(const Chain& chain) {
  Legs legs;
  for (const ChainLeg& leg : chain.incoming) legs.push_back(&leg);
  add_outgoing(chain, legs);
  return legs;
}

bool are_identical(const ChainLeg& a, const ChainLeg& b) {
  if (a.particle != b.particle || a.helicities != b.helicities) return false;
  if (!a.decay || !b.decay) return a.decay == b.decay;
  return a.decay->fingerprint == b.decay->fingerprint &&
         std::ranges::equal(a.decay->outgoing, b.decay->outgoing, are_identical);
}

void add_swaps(const std::vector<ChainLeg>& side, int position, std::vector<Swap>& swaps) {
  std::vector<int> positions;
  for (const ChainLeg& leg : side) {
    const int count = leg.decay ? static_cast<int>(leg.decay->final_state().size()) : 1;
    for (std::size_t earlier = positions.size(); earlier-- > 0;) {
      if (!are_identical(side[earlier], leg)) continue;
      swaps.push_back({positions[earlier], position, count});
      break;
    }
    if (leg.decay) add_swaps(leg.decay->outgoing, position, swaps);
    positions.push_back(position);
    position += count;
  }
}

/// Whether the boson can be emitted from a line of the particle.
bool carries_charge(int particle, int boson, const Model& model) {
  const auto kind = [&](int entry) { return kind_of(entry, model); };
  return std::ranges::any_of(model.vertices, [&](const Vertex& vertex) {
    std::vector<int> kinds;
    std::ranges::transform(vertex.particles, std::back_inserter(kinds), kind);
    return std::ranges::is_permutation(kinds, std::array{kind(particle), kind(particle), boson});
  });
}

// A set of diagrams is invariant if it holds, with each diagram, all that emit the boson elsewhere. Moving
// the boson to a leg makes a new line of that leg's particle; moving an incoming one turns s- into
// t-channels.
std::string filter_exemption(const Chain& level, int boson, const Model& model) {
  const auto is_on = [&](const std::vector<ChainLeg>& side, int particle) {
    return std::ranges::any_of(
        side, [&](const ChainLeg& leg) { return kind_of(leg.particle, model) == kind_of(particle, model); });
  };
  const ProcessLine& line = *level.line;
  std::vector<int> filtered = line.forbidden_s_channels;
  for (const std::vector<int>& required : line.required_s_channels)
    filtered.insert(filtered.end(), required.begin(), required.end());
  if (!filtered.empty() && is_on(level.incoming, boson))
    return "a filter on s-channels drops some of the ways to absorb " + model.particles[boson].name;
  filtered.insert(filtered.end(), line.forbidden.begin(), line.forbidden.end());
  for (const int particle : filtered) {
    if ((is_on(level.incoming, particle) || is_on(level.outgoing, particle)) &&
        carries_charge(particle, boson, model)) {
      return fmt::format("the filter on {} drops some of the ways to emit {}", model.particles[particle].name,
                         model.particles[boson].name);
    }
  }
  return {};
}

}  // namespace

std::vector<int> gauge_bosons(const Chain& chain, const Model& model) {
  std::vector<int> bosons;
  for (const ChainLeg* leg : all_legs(chain)) {
    const Particle& particle = model.particles[leg->particle];
    const int kind = kind_of(leg->particle, model);
    if (is_vector_or_tensor(particle.spin) && !particle.mass && !leg->decay &&
        std::ranges::count(bosons, kind) == 0)
      bosons.push_back(kind);
  }
  return bosons;
}

std::vector<Swap> identical_swaps(const Chain& chain) {
  std::vector<Swap> swaps;
  add_swaps(chain.incoming, 0, swaps);
  add_swaps(chain.outgoing, static_cast<int>(chain.incoming.size()), swaps);
  return swaps;
}

std::string gauge_exemption(const Chain& chain, int boson, const Model& model) {
  for (const ChainLeg& leg : chain.outgoing) {
    if (!leg.decay) continue;
    if (carries_charge(leg.particle, boson, model)) {
      return fmt::format("the decay chain takes {} off shell, and that couples to {}",
                         model.particles[leg.particle].name, model.particles[boson].name);
    }
    if (std::string reason = gauge_exemption(*leg.decay, boson, model); !reason.empty()) return reason;
  }
  return filter_exemption(chain, boson, model);
}

std::string boost_exemption(const Chain& chain, const Model& model) {
  for (const ChainLeg* leg : all_legs(chain)) {
    const Particle& particle = model.particles[leg->particle];
    const bool is_polarised = !leg->helicities.empty() && leg->helicities != all_helicities(particle);
    if (is_polarised && (particle.mass || leg->decay))
      return fmt::format("{} is polarised and has a mass, so its helicity depends on the frame",
                         particle.name);
  }
  // A boost changes the gauge of the polarisation vectors.
  for (const int boson : gauge_bosons(chain, model)) {
    if (std::string reason = gauge_exemption(chain, boson, model); !reason.empty()) return reason;
  }
  return {};
}

}  // namespace feynjit::check
