// Tasks that estimate an event's rounding error beside its value, with a few numbers for each current.
//
// A current's *size* is the mean square of its numbers, and its *noise* that of their errors, in units of one
// rounding. Errors count as random, so each step passes on the noise of an operand times the sizes of the
// others. Noise never cancels; where the amplitudes do, it outgrows them. A denominator's *condition* is the
// mean square of its terms over its own square: its error scales whole diagrams, and is summed apart.
#pragma once

#include "ir/passes/task_pool.h"

namespace feynjit {

/// Adds the first results, which ir/program/rounding.h reads, and gives the program its model.
void estimate_rounding(TaskPool& pool);

}  // namespace feynjit
