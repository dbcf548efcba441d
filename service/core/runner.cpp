#include "service/core/runner.h"

#include <algorithm>

#include "kernels/emit/emit.h"

namespace feynjit {

jit::Source kernel_source(std::string text) {
  return {.text = std::move(text), .headers = {runtime_headers().begin(), runtime_headers().end()}};
}

runtime::Job job_for(const Plan& plan, const Events& events, const Results& results, double default_alpha_s) {
  runtime::Job job{};
  job.momenta = events.momenta;
  job.alpha_s = events.alpha_s;
  job.values = results.values;
  job.orders = results.orders;
  job.status = reinterpret_cast<unsigned char*>(results.status);
  job.count = events.count;
  job.event_stride = events.event_stride != 0 ? events.event_stride : 4 * plan.positions.size();
  job.component_stride = events.component_stride;
  job.default_alpha_s = default_alpha_s;
  job.phases = runtime::all_phases;
  std::ranges::copy(plan.positions, job.positions);
  return job;
}

runtime::Job slice(runtime::Job job, std::size_t first, std::size_t count, int outputs) {
  const auto skip = [first](auto*& array, std::size_t stride) {
    if (array != nullptr) array += first * stride;
  };
  skip(job.momenta, job.event_stride);
  skip(job.alpha_s, 1);
  skip(job.values, 1);
  skip(job.orders, outputs);
  skip(job.status, 1);
  job.count = std::min<std::size_t>(count, job.count - first);
  return job;
}

}  // namespace feynjit
