// The widths of a card's model: decay tables, and the numbers for `Auto`.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "ir/model/parameters.h"
#include "service/engine/widths/decay_table.h"

namespace feynjit {

struct Options;
class SubprocessList;

/// Any number of threads may use it. Nothing is prepared before the first width is asked for.
class Widths {
 public:
  Widths(std::shared_ptr<const SubprocessList> list, const Options& options);
  /// Shares the other's plans.
  Widths(const Widths& other, const Options& options);

  /// Warns of what a width leaves out. If that may be most of it, it throws UserError, unless only decays
  /// into two were asked for.
  std::vector<DecayTable> tables(const Parameters& point, std::span<const int> particles);
  /// The number that an `Auto` parameter stands for.
  double automatic_value(const Parameters& point, int parameter);

  /// Fills in the open widths that the card's diagrams or the model's formulas need. One that has no value is
  /// reported where it is used, since the next change of parameters may mend it.
  void fill_needed(Parameters& point);
  void fill_all(Parameters& point);
  /// The model's own parameters, filled in.
  Parameters defaults();

 private:
  struct Shared;

  void fill(Parameters& point, const std::vector<int>& widths);
  void vet(const DecayTable& table);

  std::shared_ptr<Shared> shared_;
  int bodies_;
  double alpha_s_;
  std::map<int, double> warned_shares_;  ///< by particle, so that a scan does not warn at each point
};

/// By its name or its PDG code. Throws UserError if there is none.
int particle_called(const Model& model, std::string_view word);
/// Those whose width is not fixed to zero, without their antiparticles.
std::vector<int> particles_with_widths(const Model& model);

}  // namespace feynjit
