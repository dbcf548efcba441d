#include "service/tune/bench.h"

#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"

namespace feynjit::cli {
namespace {

Report describe_kernel(const Request& request, Process& process, std::size_t subprocess,
                       const KernelInfo& kernel) {
  const SubprocessInfo& info = process.subprocesses()[subprocess];
  Report report = {{"subprocess", info.name}, {"diagrams", info.diagrams}};
  const Summary summary = process.summary(subprocess);
  add_summary(report, summary);
  if (!request.json) report["groups"] = summary.groups.size();
  report["backend"] = backend_words().word_for(request.options.backend);
  report["device"] = kernel.device;
  report["precision"] = precision_words().word_for(request.options.precision);
  report["colour_sum"] = colour_sum_words().word_for(kernel.colour_sum);
  report["graphs"] = kernel.graphs;
  report["threads"] = request.options.threads;
  return report;
}

}  // namespace

void run_bench(const Request& request, Console& console) {
  const Stopwatch stopwatch;
  Process process = load_process(request, console);
  const std::size_t subprocess = choose_one(request, process);
  const KernelInfo kernel = compile_to_run(process, subprocess);
  const double compile_seconds = stopwatch.seconds();

  console.step("preparing a batch");
  tune::Bench bench(process, subprocess, random_events_for(request, process, subprocess));
  const tune::Batch batch = request.batch ? bench.make_batch(*request.batch) : bench.choose_batch();
  Report report = describe_kernel(request, process, subprocess, kernel);
  report["batch"] = batch.count;
  report["compile_seconds"] = compile_seconds;

  console.step(fmt::format("timing batches of {} events", batch.count));
  report["events_per_second"] = bench.events_per_second(batch, request.seconds);
  if (batch.memory == Memory::device) {
    console.step("timing with copies");
    report["events_per_second_with_copies"] =
        bench.events_per_second(bench.copy_to_host(batch), request.seconds);
  }

  console.step("timing the phases");
  const PhaseSeconds phases = process.time_phases(subprocess, batch.events(), batch.results());
  const auto count = static_cast<double>(batch.count);
  report["currents_seconds_per_event"] = phases.currents / count;
  report["amplitudes_seconds_per_event"] = phases.amplitudes / count;
  report["colour_sum_seconds_per_event"] = phases.colour_sum / count;
  console.print(render(report, request.json));
}

}  // namespace feynjit::cli
