#include "kernels/schedules/bundles.h"

#include <algorithm>

#include "kernels/schedules/staging.h"

namespace feynjit {
namespace {

std::vector<unsigned> routines_of(const Program& program, StepKind kind, const Task& task) {
  if (kind == StepKind::amplitudes) return {};
  std::vector<unsigned> list = {routine_of(task.head)};
  for (unsigned quad = task.first_quad; quad < task.end_quad; quad += program.terms[list.back()].quads()) {
    list.push_back(routine_of(program.calls[quad].word[0]));
  }
  return list;
}

}  // namespace

BundleData make_bundles(const Program& program, const KernelShape& shape) {
  const unsigned workers = shape.bundle_threads() / shape.cell;
  BundleData data;
  std::size_t level_start = 0;
  for (const Step& step : program.steps) {
    const auto routines = [&](unsigned task) { return routines_of(program, step.kind, program.tasks[task]); };
    const bool is_staged = shape.staging && shape.staging->has(data.steps.size());
    const unsigned end = step.first_task + (is_staged ? 0 : step.tasks);
    for (unsigned first = step.first_task, last = first; first != end; first = last) {
      for (const auto own = routines(first); last != end && routines(last) == own;) ++last;
      const unsigned items = (last - first) * step.states;
      for (unsigned item = 0, count = 0; item < items; item += count) {
        const unsigned state = item % step.states;
        // The quotient by the inverse is exact for so few states.
        const bool spans_tasks = step.states <= 128 || step.kind == StepKind::amplitudes;
        count = std::min(workers, spans_tasks ? items - item : step.states - state);
        const unsigned inverse = spans_tasks ? 0xFFFF / step.states + 1 : 0;
        data.bundles.push_back(
            {first + item / step.states, state, step.states, count & 0xFFU, inverse & 0xFFFFFFU});
      }
    }
    Step& level = data.steps.emplace_back(
        Step{step.kind, static_cast<unsigned>(level_start), 0, step.states, step.ends_level});
    if (step.ends_level == 0) continue;
    level.tasks = data.bundles.size() - level_start;
    if (step.kind == StepKind::currents) {
      // The longest first, so that the warps finish together.
      std::ranges::stable_sort(
          std::span(data.bundles).subspan(level_start), std::greater(), [&](const runtime::Bundle& bundle) {
            return program.tasks[bundle.first_task].end_quad - program.tasks[bundle.first_task].first_quad;
          });
    }
    level_start = data.bundles.size();
  }
  return data;
}

}  // namespace feynjit
