#include "service/tools/tune/bench.h"

#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"
#include "service/tools/ranks/post.h"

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

struct Measurement {
  std::string host, device;
  int threads = 0;
  std::size_t batch = 0;
  double compile_seconds = 0, rate = 0, rate_with_copies = 0;
};

/// The rates add up, and the job is ready when its last rank is.
void add_measurements(Report& report, const std::vector<Measurement>& all) {
  Measurement total;
  Report rows = Report::array();
  for (const Measurement& one : all) {
    total.compile_seconds = std::max(total.compile_seconds, one.compile_seconds);
    total.rate += one.rate;
    total.rate_with_copies += one.rate_with_copies;
    rows.push_back({{"rank", rows.size()},
                    {"host", one.host},
                    {"device", one.device},
                    {"threads", one.threads},
                    {"batch", one.batch},
                    {"compile_seconds", one.compile_seconds},
                    {"events_per_second", one.rate}});
  }
  report["batch"] = all.front().batch;
  report["compile_seconds"] = total.compile_seconds;
  report["events_per_second"] = total.rate;
  if (total.rate_with_copies > 0) report["events_per_second_with_copies"] = total.rate_with_copies;
  if (all.size() > 1) report["ranks"] = rows;
}

}  // namespace

void run_bench(const Request& request, Console& console, const ranks::Ranks& ranks) {
  const Stopwatch stopwatch;
  Process process = load_process(request, console);
  ranks.require_same_files();
  const std::size_t subprocess = choose_one(request, process);
  const OutputSet outputs = outputs_for(request.columns);
  const KernelInfo kernel = compile_to_run(process, subprocess, outputs.needs());
  Measurement own{.host = ranks::host_name(),
                  .device = kernel.device,
                  .threads = request.options.threads,
                  .compile_seconds = stopwatch.seconds()};

  console.step("preparing a batch");
  RandomEvents random = random_events_for(request, process, subprocess);
  random.seed += ranks.rank();
  tune::Bench bench(process, subprocess, random, outputs);
  const tune::Batch batch = request.batch ? bench.make_batch(*request.batch) : bench.choose_batch();
  own.batch = batch.count;

  // All at once, so that ranks which share cores or a card slow each other as they would in a job.
  const auto measure = [&](const tune::Batch& timed) {
    ranks.wait_for_all();
    return bench.events_per_second(timed, request.seconds);
  };
  console.step(fmt::format("timing batches of {} events", batch.count));
  own.rate = measure(batch);
  if (batch.memory == Memory::device) {
    console.step("timing with copies");
    own.rate_with_copies = measure(bench.copy_to_host(batch));
  }
  const std::vector<Measurement> all = ranks.gather(own);
  if (!ranks.is_first()) return;
  Report report = describe_kernel(request, process, subprocess, kernel);
  add_measurements(report, all);

  if (request.options.backend != Backend::remote) {
    console.step("timing the phases");
    const PhaseSeconds phases = process.time_phases(subprocess, batch.events(), batch.results());
    const auto count = static_cast<double>(batch.count);
    report["currents_seconds_per_event"] = phases.currents / count;
    report["amplitudes_seconds_per_event"] = phases.amplitudes / count;
    report["colour_sum_seconds_per_event"] = phases.colour_sum / count;
  }
  console.print(render(report, request.json));
}

}  // namespace feynjit::cli
