#include "service/tools/tune/bench.h"

#include <algorithm>

#include "service/tools/tune/stopwatch.h"

namespace feynjit::tune {
namespace {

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

}  // namespace

Batch Bench::make_batch(std::size_t count) {
  const SubprocessInfo& info = process_.subprocesses().at(subprocess_);
  Batch batch{.count = count, .width = 4 * (info.incoming.size() + info.outgoing.size())};
  if (is_gpu(process_.options().backend) && process_.options().rescue > 0) {
    // A rescue needs host memory.
    batch.block = process_.allocate_pinned(batch.bytes());
  } else if (is_gpu(process_.options().backend)) {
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

// A small batch overstates the time for each event, so the size is found in several steps.
Batch Bench::choose_batch() {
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

Batch Bench::copy_to_host(const Batch& on_device) {
  if (on_device.memory == Memory::host) return on_device;
  Batch batch{on_device.count, on_device.width, Memory::host, process_.allocate_pinned(on_device.bytes())};
  process_.copy_to_host(batch.block.get(), on_device.block.get(), batch.bytes());
  evaluate(batch);
  return batch;
}

double Bench::events_per_second(const Batch& batch, double seconds) {
  const Stopwatch stopwatch;
  for (std::size_t events = batch.count;; events += batch.count) {
    evaluate(batch);
    const double elapsed = stopwatch.seconds();
    if (elapsed >= seconds) return static_cast<double>(events) / elapsed;
  }
}

std::vector<double> Bench::first_values(const Batch& batch) {
  std::vector<double> values(
      std::min({batch.count, batch_limits(process_.options()).least, std::size_t{64}}));
  if (batch.memory == Memory::device) {
    process_.copy_to_host(values.data(), batch.results().values, values.size() * sizeof(double));
  } else {
    std::copy_n(batch.results().values, values.size(), values.begin());
  }
  return values;
}

}  // namespace feynjit::tune
