// From the arrays of a call to those of a kernel's job.
#pragma once

#include "ir/passes/match_numbering.h"
#include "service/engine/batch.h"
#include "service/engine/plan.h"

namespace feynjit {

/// Calls `visit` with each pointer to one input an event.
void for_each_input(runtime::Job& job, const auto& visit) {
  [&](auto&... arrays) { (visit(arrays), ...); }(job.alpha_s, job.channel, job.colour_channel, job.helicity,
                                                 job.random_helicity, job.random_colour, job.random_diagram);
}

/// Calls `visit` with each runtime::Rows, those of the widest numbers first.
void for_each_result(runtime::Job& job, const auto& visit) {
  [&](auto&... rows) { (visit(rows), ...); }(
      job.values, job.orders, job.errors, job.weighted, job.at_helicity, job.shares, job.helicity_values,
      job.amplitudes, job.picked_helicity, job.picked_colour, job.picked_diagram, job.status);
}

/// The kernel that gives all these results but the orders and the errors.
Detail detail_for(const Events& events, const Results& results);

/// The part of a job that a call decides. Per-event outputs need the numbering.
runtime::Job job_for(const Plan& plan, const Events& events, const Results& results,
                     const MatchedNumbering* numbering);
/// The same for some of its events.
runtime::Job slice(runtime::Job job, std::size_t first, std::size_t count);

/// For a job in host memory: throws UserError that names the first event with a bad number or random number.
void check_wishes(const runtime::Job& job, const MatchedNumbering& numbering);

}  // namespace feynjit
