#pragma once

#include "ir/passes/task_pool.h"

namespace feynjit {

/// Lays out the amplitudes, and makes a task of each and of the currents that it needs. With `keeps_all`,
/// every amplitude has both parts and outlasts the colour sum, so there are no slices.
void make_tasks(TaskPool& pool, bool keeps_all);

}  // namespace feynjit
