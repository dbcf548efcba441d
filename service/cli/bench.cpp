#include <algorithm>
#include <memory>

#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"

namespace feynjit::cli {
namespace {

/// Momenta, alpha_s and values of one batch, in one block of memory.
struct Batch {
  std::size_t count = 0, width = 0;
  Memory memory = Memory::host;
  std::shared_ptr<void> block;

  [[nodiscard]] std::size_t bytes() const { return count * (width + 2) * sizeof(double); }
  [[nodiscard]] double* momenta() const { return static_cast<double*>(block.get()); }
  [[nodiscard]] double* alpha_s() const { return momenta() + count * width; }
  [[nodiscard]] Events events() const {
    return {.count = count, .momenta = momenta(), .alpha_s = alpha_s(), .memory = memory};
  }
  [[nodiscard]] Results results() const { return {.values = alpha_s() + count}; }
};

/// Batches are multiples of `least`, and a call should last about `seconds`.
struct BatchLimits {
  std::size_t least = 0, most = 0;
  double seconds = 0;
};

BatchLimits batch_limits(const Options& options) {
  if (is_gpu(options.backend)) return {1024, std::size_t{1} << 22U, 0.05};
  const auto threads = static_cast<std::size_t>(options.threads);
  return {16 * threads, 16384 * threads, 0.02};
}

class Bench {
 public:
  Bench(const Request& request, Process& process, std::size_t subprocess)
      : process_(process),
        subprocess_(subprocess),
        random_(random_events_for(request, process, subprocess)) {}

  /// Random events where the back end computes, evaluated once so that buffers and caches are warm.
  Batch make_batch(std::size_t count) {
    Batch batch{.count = count, .width = 4 * external_masses(process_, subprocess_).masses.size()};
    if (is_gpu(process_.options().backend)) {
      batch.memory = Memory::device;
      batch.block = process_.allocate_on_device(batch.bytes());
    } else {
      const auto numbers = std::make_shared<std::vector<double>>(batch.bytes() / sizeof(double));
      batch.block = {numbers, numbers->data()};
    }
    random_.count = count;
    process_.random_events(subprocess_, random_, batch.memory, batch.momenta(), batch.alpha_s());
    evaluate(batch);
    return batch;
  }

  /// A small batch overstates the time for each event, so the size is found in several steps.
  Batch choose_batch() {
    const BatchLimits limits = batch_limits(process_.options());
    Batch batch = make_batch(limits.least);
    while (true) {
      const double wanted = events_per_second(batch, limits.seconds / 4) * limits.seconds;
      const auto capped = static_cast<std::size_t>(std::min(wanted, static_cast<double>(limits.most)));
      const std::size_t count = capped / limits.least * limits.least;
      if (4 * count <= 5 * batch.count) return batch;
      batch = {};
      batch = make_batch(count);
    }
  }

  Batch copy_to_host(const Batch& on_device) {
    Batch batch{on_device.count, on_device.width, Memory::host, process_.allocate_pinned(on_device.bytes())};
    process_.copy_to_host(batch.block.get(), on_device.block.get(), batch.bytes());
    evaluate(batch);
    return batch;
  }

  /// Over whole calls that together last at least `seconds`.
  double events_per_second(const Batch& batch, double seconds) {
    const Stopwatch stopwatch;
    for (std::size_t events = batch.count;; events += batch.count) {
      evaluate(batch);
      const double elapsed = stopwatch.seconds();
      if (elapsed >= seconds) return static_cast<double>(events) / elapsed;
    }
  }

 private:
  void evaluate(const Batch& batch) { process_.evaluate(subprocess_, batch.events(), batch.results()); }

  Process& process_;
  std::size_t subprocess_;
  RandomEvents random_;
};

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
  Bench bench(request, process, subprocess);
  const Batch batch = request.batch ? bench.make_batch(*request.batch) : bench.choose_batch();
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
