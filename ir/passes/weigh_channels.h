#pragma once

#include "ir/passes/task_pool.h"

namespace feynjit {

/// Adds a result for each channel: its squared amplitude, summed over the helicities, up to a common factor.
/// With Layout::channels_by_densities, densities pass through the vertices wherever that saves work.
/// With Layout::channels_on_demand two last results are their sum, from a recursion of its own, and its size
/// without cancellations, and the tasks for the single channels are optional.
void weigh_channels(TaskPool& pool);

/// Once the tasks are placed: tells the program's events which are optional, and which of those each channel
/// needs.
void list_optional_tasks(TaskPool& pool);

}  // namespace feynjit
