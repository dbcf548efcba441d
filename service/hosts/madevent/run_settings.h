// The entries of MadEvent's run card that act inside its Fortran matrix element. It runs in a stamped
// library.
//
// Others need nothing of the bridge: MadEvent boosts to `me_frame` before the call, and itself stops a bridge
// with `sde_strategy` 2 or a `limhel`. With `nhel` 1 the sum over helicities is still the right weight.
#pragma once

#include <array>
#include <filesystem>

#include "service/hosts/stamp/stamp.h"

namespace feynjit::madevent {

/// With MadEvent's defaults.
struct RunSettings {
  double small_width_treatment = 1e-6;
  double bwcutoff = 15;  ///< zero if the Fortran drops no propagator
  /// From -1 to 1. Zero for a beam whose helicities the Fortran does not weigh.
  std::array<double, 2> polarisation = {};
};

/// Throws UserError for an entry that the bridge of this stamp cannot honour.
RunSettings read_run_settings(const std::filesystem::path& run_card, const Stamp& stamp);

}  // namespace feynjit::madevent
