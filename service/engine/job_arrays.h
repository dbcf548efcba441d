// From the arrays of a call to those of a kernel's job.
#pragma once

#include "ir/passes/match_numbering.h"
#include "service/engine/arrays.h"
#include "service/engine/plan.h"

namespace feynjit {

/// The part of a job that a call decides, but for the places of its legs.
runtime::Job job_for(const Plan& plan, const Events& events, const Results& results, const Extents& extents);
/// The same for some of its events.
runtime::Job slice(runtime::Job job, std::size_t first, std::size_t count);

/// For a job in host memory: throws UserError that names the first event with a bad number or random number.
void check_wishes(const runtime::Job& job, const MatchedNumbering& numbering);

}  // namespace feynjit
