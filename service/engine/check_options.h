#pragma once

#include "service/engine/options.h"

namespace feynjit {

/// Whether a choice rules out straight-line code.
bool wants_tables(const Options& options);

/// Throws UserError if the options contradict each other.
void check_options(const Options& options);

}  // namespace feynjit
