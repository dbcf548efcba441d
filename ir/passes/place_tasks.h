#pragma once

#include "ir/passes/task_graph.h"
#include "ir/program/program.h"

namespace feynjit {

/// Orders the tasks of each group, gives them memory, and writes the program's calls, tasks and steps.
void place_tasks(std::vector<std::vector<tasks::Item*>> groups, Program& program);

}  // namespace feynjit
