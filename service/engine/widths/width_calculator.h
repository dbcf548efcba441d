// The decay tables of one parameter point.
#pragma once

#include "service/engine/widths/decay_amplitudes.h"
#include "service/engine/widths/decay_integrals.h"
#include "service/engine/widths/decay_table.h"
#include "service/engine/widths/rough_rates.h"

namespace feynjit::widths {

/// What all points of a model have in common.
struct DecayModel {
  explicit DecayModel(std::shared_ptr<const Model> given);

  std::shared_ptr<const Model> model;  ///< with real masses in its couplings
  Splittings splittings;
  DecayAmplitudes amplitudes;
};

/// The particle whose decays give this parameter its value, if there is one.
std::optional<int> owner_of_width(const Model& model, int parameter);

class WidthCalculator {
 public:
  /// For `bodies` and `alpha_s`, see Options::width_bodies and Options::width_alpha_s.
  WidthCalculator(DecayModel& shared, const Parameters& point, int bodies, double alpha_s);

  DecayTable table(int parent);

 private:
  /// One parent's decays into three, while they are added.
  struct Threes {
    DecayTable& table;
    /// Cascades so near their thresholds that their diagrams are kept, and their peaks subtracted.
    std::set<ParticlePair> unfolded;
    double negligible = 0;
    double inexact_at_thresholds = 0;  ///< roughly, in GeV
    /// By program and numbers, as flavours are often equal.
    std::map<std::pair<const Program*, std::vector<double>>, Integral> known;
  };

  [[nodiscard]] double mass_of(int particle) const { return std::abs(point_.mass(particle)); }
  double partial_width(int parent, ParticlePair products, double alpha_s);
  const DecayTable& two_bodies(int parent);
  void give_lines_their_widths();
  std::set<ParticlePair> cascades_to_unfold(const DecayTable& table, const ThreeBodyOutlook& outlook);
  /// Gives the rough width of the candidates that it leaves out.
  double add_three_bodies(Threes& threes, const std::vector<ThreeBodyCandidate>& candidates);
  Integral three_bodies(Threes& threes, const std::vector<int>& products);
  /// What a decay into three gains near the threshold of its spectator and its line, if both are unstable.
  double threshold_correction(Threes& threes, int spectator, int line, ParticlePair products, double rate);
  /// Over the diagrams `rest`, which are `all` less some cascades.
  Integral integrate(Threes& threes, const DecayDiagrams& rest, const DecayDiagrams& all);

  DecayModel& shared_;
  const Model& model_ = *shared_.model;
  Parameters point_;
  int bodies_;
  double alpha_s_;
  std::map<int, DecayTable> two_bodies_;
};

}  // namespace feynjit::widths
