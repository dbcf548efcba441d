#include "service/tools/tune/bench.h"

#include <algorithm>
#include <cstring>
#include <random>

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

Events Batch::events() const {
  Events events{
      .count = count, .momenta = momenta(), .alpha_s = has_alpha_s ? alpha_s() : nullptr, .memory = memory};
  if (choices() == 0) return events;
  events.random_helicity = alpha_s() + count;
  events.random_colour = alpha_s() + 2 * count;
  events.random_diagram = alpha_s() + 3 * count;
  const auto* numbers = reinterpret_cast<const int*>(alpha_s() + 4 * count);
  // A channel would take the place of the pick.
  if (!layout.outputs.has(Output::diagram) && !layout.outputs.has(Output::diagram_at_helicity))
    events.channel = numbers;
  events.helicity = numbers + count;
  return events;
}

Bench::Bench(Process& process, std::size_t subprocess, const RandomEvents& random, OutputSet outputs)
    : process_(process), subprocess_(subprocess), random_(random) {
  outputs = outputs.completed();
  layout_ = {outputs, process.extents(subprocess, outputs)};
}

void Bench::draw_choices(const Batch& batch) {
  const auto reads_channel = [](OutputSet part) { return part.needs().helicities; };
  std::span<const Channel> channels;
  if (std::ranges::any_of(layout_.outputs.parts(), reads_channel))
    channels = process_.numbering(subprocess_).channels;
  const std::size_t helicities = process_.helicities(subprocess_).size();
  const std::size_t count = batch.count;
  std::mt19937_64 generator(random_.seed);
  std::vector<double> randoms(3 * count);
  for (double& number : randoms) number = std::uniform_real_distribution<>()(generator);
  std::vector<int> numbers(2 * count);
  for (std::size_t event = 0; event < count; ++event) {
    if (!channels.empty()) numbers[event] = static_cast<int>(channels[generator() % channels.size()].diagram);
    numbers[count + event] = static_cast<int>(generator() % helicities + 1);
  }
  const auto copy = [&](double* target, std::span<const std::byte> bytes) {
    if (batch.memory == Memory::device) return process_.copy_to_device(target, bytes.data(), bytes.size());
    std::memcpy(target, bytes.data(), bytes.size());
  };
  copy(batch.alpha_s() + count, std::as_bytes(std::span(randoms)));
  copy(batch.alpha_s() + 4 * count, std::as_bytes(std::span(numbers)));
}

Batch Bench::make_batch(std::size_t count) {
  Batch batch{count, layout_};
  batch.has_alpha_s = process_.model().parameters.alpha_s.has_value();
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
  if (batch.choices() > 0) draw_choices(batch);
  evaluate(batch);
  return batch;
}

// A small batch overstates the time for each event, so the size is found in several steps.
Batch Bench::choose_batch() {
  constexpr std::size_t most_result_bytes = std::size_t{1} << 30U;
  BatchLimits limits = batch_limits(process_.options());
  limits.most = std::min(limits.most, most_result_bytes / layout_.bytes(1) + 1);
  limits.least = std::min(limits.least, limits.most);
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
  Batch batch{on_device.count, layout_, Memory::host, process_.allocate_pinned(on_device.bytes()),
              on_device.has_alpha_s};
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
