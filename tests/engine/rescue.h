// Checks of the error estimate and of the rescue, for any back end.
#pragma once

#include "tests/engine/cases.h"

namespace feynjit::testing {

struct Estimated {
  Values values, errors;
};

Estimated evaluate_with_errors(Process& process, const Sample& sample);

/// Single precision's true errors, against double, lie within a few times their estimates.
std::string fault_of_estimate(const Trial& trial);

/// Longitudinal bosons, from near their threshold to where double precision fails too.
void check_rescue(Backend backend);

}  // namespace feynjit::testing
