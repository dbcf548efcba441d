// Makes a call once for all the currents or amplitudes that add or subtract it.
#pragma once

#include "ir/passes/task_pool.h"

namespace feynjit {

/// A commutator of colours puts the same vertex, or the same product, into several flows. Such calls get a
/// routine that spreads its result, and a common list of targets.
void share_calls(TaskPool& pool);

}  // namespace feynjit
