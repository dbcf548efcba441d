// How a MadEvent matrix element adds up its helicities.
#pragma once

#include <vector>

#include "service/formats/numbering/fortran_source.h"

namespace feynjit {

struct HelicityLoop {
  /// Those, counted from 1, that it weighs by the run card's polarisation. MadGraph leaves out any beam that
  /// is a boson in some process of the folder.
  std::vector<int> polarised_beams;
  /// It keeps only some squared coupling orders, so a helicity's part may be negative.
  bool is_signed = false;
};

HelicityLoop inspect_helicity_loop(const FortranSource& matrix, int incoming);

}  // namespace feynjit
