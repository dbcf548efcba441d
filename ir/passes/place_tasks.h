#pragma once

#include "ir/passes/task_pool.h"

namespace feynjit {

/// Orders the tasks of each group level by level and gives them memory: stored if a later group needs it too,
/// else reused by the next. The pool's tables and routines move to its program, whose outputs are divided by
/// `denominator`.
void place_tasks(TaskPool& pool, std::uint64_t denominator);

}  // namespace feynjit
