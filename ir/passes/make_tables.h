#pragma once

#include "ir/program/program.h"

namespace feynjit {

/// Schedules every current in the first group that needs it, level by level, and gives it memory: stored if a
/// later group needs it too, else reused by the next. The outputs are divided by `denominator`.
Program make_tables(const Currents& currents, ColourPlan colour, int outputs, std::uint64_t denominator,
                    Precision precision, Layout layout);

}  // namespace feynjit
