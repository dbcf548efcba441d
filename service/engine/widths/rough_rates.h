// Widths to within a factor of a few, from the sizes of couplings and from phase space alone. They decide
// what is worth computing, and tell what is left out.
#pragma once

#include <functional>
#include <set>

#include "service/engine/widths/splittings.h"

namespace feynjit::widths {

/// In ascending order.
using ParticlePair = std::pair<int, int>;

struct RoughDecay {
  std::vector<int> products;
  double width = 0;
};

struct ThreeBodyCandidate : RoughDecay {
  /// A massless boson is radiated. Such a rate is infinite without the loops that go with it.
  bool is_radiative = false;
};

struct ThreeBodyOutlook {
  std::vector<ThreeBodyCandidate> candidates;  ///< all that are open and have a diagram, the largest first
  /// What decays into two gain from the widths of their products, which is much near a threshold.
  std::map<ParticlePair, double> cascade_tails;
};

class RoughRates {
 public:
  /// Both must outlive it.
  RoughRates(const Spectrum& spectrum, const Parameters& point);

  /// A diagram whose line is heavier than its own particle only corrects a decay into two. So it counts only
  /// where that decay, which `exact` gives, is far below its rough value. The tails of the `unfolded`
  /// cascades count for the candidates.
  [[nodiscard]] ThreeBodyOutlook three_bodies(int parent, const std::function<double(ParticlePair)>& exact,
                                              const std::set<ParticlePair>& unfolded = {}) const;
  /// Without cascades and radiation.
  [[nodiscard]] double four_bodies(int parent) const;
  /// Whether some tree, with any number of products, is open.
  [[nodiscard]] bool can_decay(int parent) const;

 private:
  using Masses = std::array<double, Splitting::most_products>;
  /// The product at `place` is off its shell, has a mass up to `highest`, and ends in so many bodies.
  struct VirtualLine {
    int place = 0, bodies = 2;
    double highest = 0;
  };

  [[nodiscard]] Masses on_shell(const LiveSplitting& splitting) const;
  [[nodiscard]] double direct(int particle, double mass, const LiveSplitting& splitting,
                              const Masses& masses) const;
  [[nodiscard]] double rate(int particle, double mass, int bodies) const;
  [[nodiscard]] double through(int particle, double mass, const LiveSplitting& splitting,
                               std::span<VirtualLine> lines) const;
  [[nodiscard]] double nested(int particle, double mass, const LiveSplitting& splitting, Masses masses,
                              std::span<const VirtualLine> lines) const;
  /// The integral of a line's squared propagator, over masses that all lie on one side of its pole, times
  /// `rates`: those of its making and of its decay.
  [[nodiscard]] double along_line(int particle, double lowest, double highest, const auto& rates) const;
  /// Where a line's masses stop, if there is energy up to `top`. The peak belongs to a cascade.
  [[nodiscard]] double short_of_peak(int particle, double top) const;

  const Spectrum& spectrum_;
  const std::vector<Particle>& particles_ = spectrum_.model.particles;
  std::vector<double> widths_;
  std::vector<std::array<double, 4>> lightest_;  ///< the least mass of so many bodies that a particle gives
};

/// The decays into two that no vertex gives, but a triangle does. The largest is the first.
std::vector<RoughDecay> rough_loops(const Spectrum& spectrum, int parent);

}  // namespace feynjit::widths
