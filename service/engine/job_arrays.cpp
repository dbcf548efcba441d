#include "service/engine/job_arrays.h"

#include <algorithm>

#include "kernels/runtime/picks.h"

namespace feynjit {
namespace {

template <class T>
runtime::Rows<T> rows_of(T* data, std::size_t width = 1) {
  return {data, width, 1, width};
}

runtime::Rows<double> rows_of(const ResultRows& rows, std::size_t width) {
  return {rows.data, rows.event_stride != 0 ? rows.event_stride : width, rows.entry_stride, width};
}

}  // namespace

Detail detail_for(const Events& events, const Results& results) {
  const bool weighs = results.weighted != nullptr && events.channel != nullptr;
  if (weighs || results.diagram != nullptr || results.shares.data != nullptr) return Detail::diagrams;
  const bool is_plain = results.weighted == nullptr && results.at_helicity == nullptr &&
                        results.helicity == nullptr && results.colour == nullptr &&
                        results.helicity_values.data == nullptr && results.amplitudes.data == nullptr;
  return is_plain ? Detail::value : Detail::helicities;
}

runtime::Job job_for(const Plan& plan, const Events& events, const Results& results,
                     const MatchedNumbering* numbering) {
  runtime::Job job{};
  job.momenta = events.momenta;
  job.alpha_s = events.alpha_s;
  job.count = events.count;
  job.event_stride = events.event_stride != 0 ? events.event_stride : 4 * plan.positions.size();
  job.component_stride = events.component_stride;
  std::ranges::copy(plan.positions, job.positions);
  job.values = rows_of(results.values);
  job.status = rows_of(reinterpret_cast<unsigned char*>(results.status));
  if (numbering == nullptr) {
    job.orders = rows_of(results.orders, plan.program.outputs);
    job.errors = rows_of(results.errors);
    return job;
  }
  job.channel = events.channel;
  job.colour_channel = events.colour_channel;
  job.helicity = events.helicity;
  job.random_helicity = events.random_helicity;
  job.random_colour = events.random_colour;
  job.random_diagram = events.random_diagram;
  job.first_number = events.first_number;
  job.weighted = rows_of(results.weighted);
  job.at_helicity = rows_of(results.at_helicity);
  job.picked_helicity = rows_of(results.helicity);
  job.picked_colour = rows_of(results.colour);
  job.picked_diagram = rows_of(results.diagram);
  job.shares = rows_of(results.shares, numbering->channels.size());
  job.helicity_values = rows_of(results.helicity_values, plan.program.helicities);
  job.amplitudes = rows_of(results.amplitudes, 2 * plan.program.helicities * numbering->flows.size());
  return job;
}

runtime::Job slice(runtime::Job job, std::size_t first, std::size_t count) {
  job.momenta += first * job.event_stride;
  for_each_input(job, [first](auto*& array) { array += array != nullptr ? first : 0; });
  for_each_result(job,
                  [first](auto& rows) { rows.data += rows.data != nullptr ? first * rows.event_stride : 0; });
  job.count = std::min<std::size_t>(count, job.count - first);
  return job;
}

void check_wishes(const runtime::Job& job, const MatchedNumbering& numbering) {
  runtime::Job numbered = job;
  numbered.diagrams = static_cast<int>(numbering.channels.size());
  numbered.channel_cells = numbering.channels.data();
  numbered.helicities = static_cast<int>(numbering.numbering.helicities.size());
  for (std::size_t event = 0; event < job.count; ++event) {
    const runtime::Wishes wishes(job, event);
    const std::size_t number = event + job.first_number;
    switch (wishes.status(numbered)) {
      case runtime::status_bad_channel:
        throw UserError(
            {}, "event {}: diagram {} is not a channel; {} stands for none", number,
            (runtime::is_channel(numbered, wishes.channel) ? job.colour_channel : job.channel)[event],
            job.first_number - 1);
      case runtime::status_bad_random_number:
        throw UserError({}, "event {}: a random number lies outside [0, 1]", number);
      case runtime::status_bad_helicity:
        throw UserError({}, "event {}: there is no helicity combination {}; they run from {} to {}", number,
                        job.helicity[event], job.first_number, numbered.helicities + job.first_number - 1);
      default:
        break;
    }
  }
}

}  // namespace feynjit
