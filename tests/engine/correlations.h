// A check of the correlations, for any back end. tests/python/test_correlations.py tests their physics.
#pragma once

#include "tests/engine/cases.h"

namespace feynjit::testing {

/// Several schedules and precisions against the interpreter, on `events` of which one is bad.
void check_correlations(Backend backend, std::size_t events);

}  // namespace feynjit::testing
