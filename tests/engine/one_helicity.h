// Checks of the kernels for one helicity, for any back end.
#pragma once

#include "tests/engine/cases.h"

namespace feynjit::testing {

/// Evaluates the first event of `sample` at each helicity, or at `most` of them, and compares with the parts
/// of the sum that `reference` gives. Returns a fault, or nothing.
std::string one_helicity_fault(Process& process, Process& reference, const Sample& sample,
                               std::size_t most = 64);
/// The same for reference cases, against the interpreter in double precision.
void check_one_helicity(const std::vector<Trial>& list);
/// Shares and colours against those of a card that is polarised, and against the amplitudes of the sum.
void check_picks_at_helicity(const Options& options);
/// Even steps of the random number add up to the value, and draw no helicity that vanishes.
void check_sampling(const Options& options);

}  // namespace feynjit::testing
