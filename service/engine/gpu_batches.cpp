#include "service/engine/gpu_batches.h"

#include <numeric>
#include <utility>

#include "kernels/emit/entry.h"
#include "service/engine/runner.h"

namespace feynjit {
namespace {

namespace gpu = jit::gpu;
using runtime::Count;

void launch_items(const gpu::Kernel& kernel, const gpu::Stream& stream, const auto& job) {
  constexpr unsigned block = 256;
  kernel.launch(stream, {{static_cast<unsigned>((job.items + block - 1) / block)}, {block}}, job);
}

/// Its momenta lie in rows.
std::pair<Events, Results> part_of(Events events, Results results, const Extents& extents, std::size_t first,
                                   std::size_t end) {
  events.count = end - first;
  events.momenta += first * events.event_stride;
  events.parameters += first * events.parameter_names.size();
  for_each_input(events, [first](const InputInfo&, auto*& array) { array += array != nullptr ? first : 0; });
  for (const OutputInfo& info : output_table()) {
    if (char* data = rows_of(results, info.id).data)
      point_at(results, info.id, data + first * info.width(extents) * static_cast<std::size_t>(info.entry));
  }
  return {events, results};
}

}  // namespace

GpuBatches::GpuBatches(const GpuContext& card)
    : device_(card.device),
      module_(device_, kernel_source(emit_batch_tools())),
      sort_(module_, "sort_events"),
      move_(module_, "move_entries"),
      forgive_(module_, "forgive_losses"),
      last_use_(device_),
      losses_(gpu::Buffer::on_device(device_, sizeof(runtime::Losses))) {
  const runtime::Losses none{};
  card.default_stream.copy(gpu::Direction::to_device, losses_.data(), &none, sizeof none);
  card.default_stream.synchronise();
}

GpuBatches::~GpuBatches() { last_use_.settle(); }

void GpuBatches::finish(const gpu::Stream& stream) const {
  stream.record(last_use_);
  if (stream.handle() == nullptr) stream.synchronise();
}

std::vector<Count> GpuBatches::sort(runtime::SortJob job, const gpu::Stream& stream) const {
  std::vector<Count> tallies(job.key_count + 1);
  const std::size_t bytes = tallies.size() * sizeof(Count);
  Count* const order = std::exchange(job.order, nullptr);
  stream.copy(gpu::Direction::to_device, job.tallies, tallies.data(), bytes);
  launch_items(sort_, stream, job);
  stream.copy(gpu::Direction::to_host, tallies.data(), job.tallies, bytes);
  stream.synchronise();
  if (tallies.back() != 0) {
    throw UserError({}, "{} of the events name no subprocess; the card has {}, which count from 0",
                    tallies.back(), job.key_count);
  }
  std::exclusive_scan(tallies.begin(), tallies.end(), tallies.begin(), Count{0});
  stream.copy(gpu::Direction::to_device, job.tallies, tallies.data(), bytes);
  job.order = order;
  launch_items(sort_, stream, job);
  return tallies;
}

void GpuBatches::evaluate_mixed(const std::uint32_t* subprocess_of_event, std::size_t subprocesses,
                                std::size_t components, const Events& events, const Results& results,
                                const Extents& extents, const Evaluate& evaluate) {
  const gpu::Stream stream = gpu::Stream::borrow(device_, events.stream);
  const std::size_t count = events.count;
  // Every array takes the room of doubles, which keeps the next aligned.
  std::size_t columns = 1 + components + events.parameter_names.size();
  for_each_input(events, [&](const InputInfo&, const auto* array) { columns += array != nullptr ? 1 : 0; });
  for (const OutputInfo& info : output_table())
    columns += rows_of(results, info.id).data != nullptr ? info.width(extents) : 0;
  auto* next = reinterpret_cast<Count*>(
      sorted_.reserve(device_, (columns * count + subprocesses + 1) * sizeof(Count), last_use_));
  const auto take = [&next](std::size_t words) { return std::exchange(next, next + words); };
  stream.wait(last_use_);
  Count* const order = take(count);
  const std::vector<Count> starts =
      sort({count, subprocess_of_event, static_cast<unsigned>(subprocesses), take(subprocesses + 1), order},
           stream);

  const auto gather = [&]<class T>(const T*& array, std::size_t width, std::size_t event_stride,
                                   std::size_t entry_stride) {
    if (array == nullptr) return;
    auto* sorted = reinterpret_cast<T*>(take(count * width));
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): in this direction it is only read
    auto* given = reinterpret_cast<char*>(const_cast<T*>(std::exchange(array, sorted)));
    launch_items(move_, stream,
                 runtime::MoveJob{count * width, order, given, reinterpret_cast<char*>(sorted), width,
                                  event_stride, entry_stride, sizeof(T), true});
  };
  Events sorted = events;
  gather(sorted.momenta, components, std::exchange(sorted.event_stride, components),
         std::exchange(sorted.component_stride, 1));
  for_each_input(sorted, [&](const InputInfo&, auto*& array) { gather(array, 1, 1, 1); });
  if (const std::size_t width = events.parameter_names.size(); width > 0)
    gather(sorted.parameters, width, width, 1);
  Results own;
  for (const OutputInfo& info : output_table()) {
    if (rows_of(results, info.id).data != nullptr) point_at(own, info.id, take(count * info.width(extents)));
  }
  // In case a subprocess throws.
  stream.record(last_use_);
  for (std::size_t subprocess = 0; subprocess < subprocesses; ++subprocess) {
    if (starts[subprocess] == starts[subprocess + 1]) continue;
    const auto [some, theirs] = part_of(sorted, own, extents, starts[subprocess], starts[subprocess + 1]);
    evaluate(subprocess, some, theirs);
    stream.record(last_use_);
  }
  for (const OutputInfo& info : output_table()) {
    const AnyRows given = rows_of(results, info.id);
    if (given.data == nullptr) continue;
    const std::size_t width = info.width(extents);
    launch_items(move_, stream,
                 runtime::MoveJob{count * width, order, given.data, rows_of(own, info.id).data, width,
                                  given.event_stride != 0 ? given.event_stride : width, given.entry_stride,
                                  static_cast<int>(info.entry), false});
  }
  finish(stream);
}

void GpuBatches::evaluate_forgiving(const Events& events, Results results, std::size_t diagrams,
                                    int first_channel, const std::function<void(const Results&)>& evaluate) {
  using Stage = runtime::LossJob::Stage;
  const gpu::Stream stream = gpu::Stream::borrow(device_, events.stream);
  if (results.status == nullptr)
    results.status = reinterpret_cast<EventStatus*>(status_.reserve(device_, events.count, last_use_));
  stream.wait(last_use_);
  evaluate(results);
  const bool is_summed = results.values != nullptr;
  const ResultRows shares = is_summed ? results.shares : results.shares_at_helicity;
  runtime::LossJob job{.events = events.count,
                       .losses = losses_.data<runtime::Losses>(),
                       .status = results.status,
                       .values = reinterpret_cast<double*>(rows_of(results, OutputSet(results).main()).data),
                       .diagram = is_summed ? results.diagram : results.diagram_at_helicity,
                       .shares = {shares.data, shares.event_stride != 0 ? shares.event_stride : diagrams,
                                  shares.entry_stride, diagrams},
                       .first_channel = first_channel,
                       .first_number = events.first_number};
  for (const Stage stage : {Stage::count, Stage::forgive, Stage::record}) {
    job.stage = stage;
    job.items = stage == Stage::record ? 1 : events.count;
    launch_items(forgive_, stream, job);
  }
  finish(stream);
}

}  // namespace feynjit
