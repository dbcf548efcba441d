#include "service/engine/job_arrays.h"

#include <algorithm>
#include <utility>

#include "kernels/runtime/wishes.h"

namespace feynjit {
namespace {

template <class T>
runtime::Rows<T> job_rows(T* data, std::size_t /*width*/) {
  return {data, 1, 1, 1};
}

runtime::Rows<double> job_rows(const ResultRows& rows, std::size_t width) {
  return {rows.data, rows.event_stride != 0 ? rows.event_stride : width, rows.entry_stride, width};
}

/// A kernel for one helicity writes what any other does, and knows no other outputs.
void put_in_place_of_sum(runtime::Job& job, const Program& program) {
  runtime::JobOutputs& out = job.out;
  const bool draws = out.sampled.data != nullptr;
  job.helicity_from = draws ? runtime::HelicityFrom::draw : runtime::HelicityFrom::input;
  std::swap(out.values, draws ? out.sampled : out.at_helicity);
  std::swap(out.weighted, out.weighted_at_helicity);
  std::swap(out.colour, out.colour_at_helicity);
  std::swap(out.diagram, out.diagram_at_helicity);
  std::swap(out.shares, out.shares_at_helicity);
  std::swap(out.polynomial, out.polynomial_at_helicity);
  if (!program.events) job.in.channel = job.in.colour_channel = nullptr;
}

}  // namespace

runtime::Job job_for(const Plan& plan, const Events& events, const Results& results, const Extents& extents) {
  runtime::Job job{};
  job.momenta = events.momenta;
  job.count = events.count;
  job.parameters = events.parameters;
  job.parameter_count = events.parameter_names.size();
  job.event_stride = events.event_stride != 0 ? events.event_stride : 4 * plan.positions.size();
  job.component_stride = events.component_stride;
  job.first_number = events.first_number;
#define FJ_COPY(name, ...) job.in.name = events.name;
  FJ_INPUTS(FJ_COPY)
#undef FJ_COPY
#define FJ_ONE(name, ...) job.out.name = job_rows(results.name, 1);
#define FJ_ROWS(name, ...) job.out.name = job_rows(results.name, info_of(Output::name).width(extents));
  FJ_OUTPUTS(FJ_ONE, FJ_ROWS)
#undef FJ_ONE
#undef FJ_ROWS
  if (plan.program.one_helicity) put_in_place_of_sum(job, plan.program);
  return job;
}

runtime::Job slice(runtime::Job job, std::size_t first, std::size_t count) {
  job.momenta += first * job.event_stride;
  job.parameters += first * job.parameter_count;
  for_each_input(job.in, [first](const InputInfo&, auto*& array) { array += array != nullptr ? first : 0; });
  for_each_output(job.out, [first](const OutputInfo&, auto& rows) {
    rows.data += rows.data != nullptr ? first * rows.event_stride : 0;
  });
  job.count = std::min<std::size_t>(count, job.count - first);
  return job;
}

void check_wishes(const runtime::Job& job, const MatchedNumbering& numbering) {
  runtime::Job numbered = job;
  numbered.diagrams = static_cast<int>(numbering.channels.size());
  numbered.channel_cells = numbering.channels.data();
  numbered.combinations = static_cast<int>(numbering.numbering.helicities.size());
  for (std::size_t event = 0; event < job.count; ++event) {
    const runtime::Wishes wishes(job, event);
    const std::size_t number = event + job.first_number;
    switch (wishes.status(numbered)) {
      case EventStatus::bad_channel:
        throw UserError(
            {}, "event {}: diagram {} is not a channel; {} stands for none", number,
            (runtime::is_channel(numbered, wishes.channel) ? job.in.colour_channel : job.in.channel)[event],
            job.first_number - 1);
      case EventStatus::bad_random_number:
        throw UserError({}, "event {}: a random number lies outside [0, 1]", number);
      case EventStatus::bad_helicity:
        throw UserError({}, "event {}: there is no helicity combination {}; they run from {} to {}", number,
                        job.in.helicity[event], job.first_number,
                        numbered.combinations + job.first_number - 1);
      default:
        break;
    }
  }
}

}  // namespace feynjit
