#pragma once

#include "ir/passes/task_pool.h"

namespace feynjit {

/// Adds a result for each channel: its squared amplitude, summed over the helicities, up to a common factor.
void weigh_channels(TaskPool& pool);

}  // namespace feynjit
