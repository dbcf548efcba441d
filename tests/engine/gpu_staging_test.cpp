// The plan by which a GPU's block copies currents to shared memory, followed on the host.
#include <map>
#include <set>

#include "kernels/schedules/staging.h"
#include "tests/engine/gpu_plans.h"

namespace feynjit::testing {
namespace {

/// For each call that one state gets: its head, and the first and last cell of each operand.
using Reads = std::multiset<std::vector<unsigned>>;
/// By the task's cell and the state.
using StepReads = std::map<std::pair<unsigned, unsigned>, Reads>;

/// `source(cell)` is the cell in global memory that one in a call stands for.
void add_reads(const Program& program, StepKind kind, std::span<const Quad> calls, unsigned state,
               Reads& reads, const auto& source) {
  while (!calls.empty()) {
    const auto word = [&](int k) { return calls[k / 4].word[k % 4]; };
    const Routine& routine =
        (kind == StepKind::currents ? program.terms : program.products)[routine_of(word(0))];
    std::vector<unsigned> read = {word(0)};
    for (int k = 0; k < routine.mapped + routine.fixed; ++k) {
      const unsigned entry =
          k < routine.mapped ? program.maps[word(1) + routine.map_entry(static_cast<int>(state), k)] : 0;
      for (const int cell : {0, routine.code.cells_read(k) - 1})
        read.push_back(source(word(2 + k) + entry + cell));
    }
    reads.insert(std::move(read));
    calls = calls.subspan(routine.quads());
  }
}

StepReads reads_of_tables(const Program& program, const Step& step) {
  StepReads all;
  for (const Task& task : std::span(program.tasks).subspan(step.first_task, step.tasks)) {
    for (unsigned state = 0; state < step.states; ++state) {
      Reads& reads = all[{task.out, state}];
      add_reads(program, step.kind, std::span(program.calls).first(task.end_quad).subspan(task.first_quad),
                state, reads, std::identity());
      if (step.kind == StepKind::currents) reads.insert({task.head, task.fixed[0], task.fixed[1], 0});
    }
  }
  return all;
}

StepReads reads_of_stage(const Program& program, const KernelShape& shape, std::size_t step) {
  const Staging& staging = *shape.staging;
  const StepKind kind = program.steps[step].kind;
  const unsigned states = warp_size / shape.cell;
  const unsigned line_cells = runtime::line_bytes / real_bytes(program.precision) / shape.cell;
  StepReads all;
  std::vector<Reads> open(shape.threads / shape.cell);
  for (std::size_t phase = staging.first_phases[step]; phase < staging.first_phases[step + 1]; ++phase) {
    const auto source = [&](unsigned cell) {
      FJ_CHECK(cell / line_cells < staging.lines_of_a_phase);
      const unsigned first = staging.lines.at(phase * staging.lines_of_a_phase + cell / line_cells);
      FJ_CHECK(first != runtime::no_line);
      return first + cell % line_cells;
    };
    const std::span script = std::span(staging.scripts).subspan(phase * shape.threads, shape.threads);
    for (unsigned worker = 0; worker < open.size(); ++worker) {
      const Quad part = script[worker / states];
      FJ_CHECK(part.word[1] <= script.size());
      for (unsigned quad = part.word[0]; quad < part.word[1];
           quad += script[quad].word[runtime::run_length]) {
        const auto [length, first_state, out, completes] = script[quad].word;
        const unsigned state = first_state + worker % states;
        add_reads(program, kind, script.subspan(quad, length).subspan(runtime::quads_before_calls(kind)),
                  state, open[worker], source);
        if (completes == 0) continue;
        if (kind == StepKind::currents)
          open[worker].emplace(script[quad + 1].word, script[quad + 1].word + 4);
        FJ_CHECK(all.try_emplace({out, state}, std::exchange(open[worker], {})).second);
      }
    }
  }
  return all;
}

TEST_CASE("staged steps read copies of what the tables name, and fit the card") {
  check_each(for_target(staged_trials(), Backend::cuda, "sm_90"), [](const Trial& trial) -> std::string {
    const Planned planned(trial);
    const Plan& plan = *planned.plan;
    const std::shared_ptr<const Staging>& staging = plan.shape.staging;
    if (!staging || !staging->has_amplitudes || !staging->has_currents) return "too little is staged";
    if (plan.shape.shared_bytes > plan.spec.shared_memory()) return "the stage is too large";
    for (std::size_t id = 0; const Step& step : plan.program.steps) {
      if (staging->has(id) &&
          reads_of_stage(plan.program, plan.shape, id) != reads_of_tables(plan.program, step))
        return fmt::format("the reads of step {} differ", id);
      ++id;
    }
    return "";
  });
}

TEST_CASE("nothing is staged where the inputs alone fill shared memory") {
  const SubprocessList list(read_card("generate g g > t t~ g g g g"), false);
  const Options options{.backend = Backend::cuda,
                        .precision = Precision::fp32,
                        .shape = {.events_per_block = 32, .threads_per_block = 1024, .shared_kib = 32},
                        .gpu_arch = "sm_90"};
  const Plan plan =
      make_plan(list.all().at(0), Parameters(list.card().model), options, {{}, options.precision});
  CHECK(plan.shape.staging == nullptr);
}

TEST_CASE("nothing is staged where the phases would be short") {
  const Trial trial{"gg_ttggg", {.shape = {.shared_kib = 32}}};
  const Planned planned(for_target({trial}, Backend::cuda, "sm_90")[0]);
  CHECK(planned.plan->shape.tiles == nullptr);
  CHECK(planned.plan->shape.staging == nullptr);
}

}  // namespace
}  // namespace feynjit::testing
