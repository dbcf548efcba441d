// Where a program leaves what the per-event outputs are made from.
#pragma once

#include <complex>
#include <map>
#include <string>
#include <vector>

#include "ir/algebra/colour.h"
#include "ir/program/records.h"

namespace feynjit {

struct EventLayout {
  /// In turn, these make helicity amplitudes of those for real polarisations.
  std::vector<RotationPass> rotation_passes;
  std::vector<unsigned> rotated_columns;  ///< of real parts
  /// The real part's column for each combination that doesn't vanish, with the legs in the card's order.
  std::map<std::vector<int>, int> helicity_columns;
  std::map<ColourFlow, int> flow_rows;  ///< in the first order class
  /// Times the root of the normalisation, this makes an amplitude the coefficient of its flow.
  std::complex<double> amplitude_factor;

  /// It is empty unless the channels are weighed on demand.
  struct OnDemand {
    unsigned first_step = 0, end_step = 0;  ///< the program's steps that weigh all single channels
    std::vector<Step> steps;                ///< for one channel after the other
    std::vector<unsigned> starts;           ///< in those, for each result cell, and then their end
  } on_demand;
};

std::string to_text(const EventLayout& events);

}  // namespace feynjit
