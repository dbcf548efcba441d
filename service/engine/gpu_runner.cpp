#include "service/engine/gpu_runner.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "jit/gpu/compiler.h"
#include "service/engine/gpu_card.h"

namespace feynjit {
namespace {

namespace gpu = jit::gpu;
using runtime::Job;

/// A graph saves about a microsecond a launch, and takes a hundred times that to make.
constexpr std::uint64_t launches_for_a_graph = 4;
/// Large enough to reach the speed of the bus, and small enough that the first and the last copy, which
/// nothing hides, are short.
constexpr std::size_t bytes_of_a_piece = std::size_t{4} << 20U, least_waves_of_a_piece = 4;
constexpr std::size_t most_bytes_of_a_piece = std::size_t{128} << 20U;

/// Takes a batch in host memory through one card, in pieces whose copies overlap with the work on others.
class HostPipeline {
 public:
  HostPipeline(GpuCard& card, const Program& program)
      : card_(card), context_(card.context()), components_(4 * program.legs) {}

  void run(const Job& job) {
    const std::size_t row_bytes = (components_ + job.parameter_count) * sizeof(double) +
                                  result_bytes(slice(job, 0, 1)),
                      wave = card_.wave();
    const std::size_t waves = std::max(least_waves_of_a_piece, bytes_of_a_piece / row_bytes / wave);
    const std::size_t size = std::min(waves * wave, most_bytes_of_a_piece / row_bytes + 1);
    for (std::size_t first = 0, turn = 0; first < job.count; first += size, ++turn) {
      if (on_their_way_.size() == context_.transfers.size()) finish_oldest();
      start(slice(job, first, size), context_.transfers[turn % context_.transfers.size()]);
    }
    while (!on_their_way_.empty()) finish_oldest();
  }

 private:
  struct Piece {
    GpuContext::Transfer* transfer;
    Job job;
    const std::byte* results;
  };

  template <class T>
  static std::size_t bytes_of(const runtime::Rows<T>& rows, std::size_t count) {
    return rows.data != nullptr ? round_up(count * rows.width * sizeof(T), sizeof(double)) : 0;
  }

  static std::size_t result_bytes(Job job) {
    std::size_t bytes = 0;
    for_each_output(job.out,
                    [&](const OutputInfo&, const auto& rows) { bytes += bytes_of(rows, job.count); });
    return bytes;
  }

  void start(const Job& piece, GpuContext::Transfer& transfer) {
    Job job = piece;
    const std::size_t column = (job.count - 1) * job.event_stride + 1;
    const bool by_columns = job.component_stride > column;
    if (by_columns) job.component_stride = column;
    const std::size_t numbers = column + (components_ - 1) * job.component_stride;
    // Each input takes as much room as doubles would, which keeps the next aligned.
    const std::size_t parameter_bytes = job.count * job.parameter_count * sizeof(double);
    std::size_t input_bytes = numbers * sizeof(double) + parameter_bytes;
    for_each_input(job.in, [&](const InputInfo&, const auto* array) {
      input_bytes += array != nullptr ? job.count * sizeof(double) : 0;
    });
    const std::size_t output_bytes = result_bytes(job);
    std::byte* next = transfer.on_device.reserve(context_.device, input_bytes + output_bytes, transfer.done);
    std::byte* results = transfer.results.reserve(context_.device, output_bytes, transfer.done);

    const gpu::Stream& stream = transfer.stream;
    if (by_columns) {
      const std::size_t bytes = column * sizeof(double);
      stream.copy(gpu::Direction::to_device, next, piece.momenta,
                  gpu::Rows{components_, bytes, bytes, piece.component_stride * sizeof(double)});
    } else {
      stream.copy(gpu::Direction::to_device, next, piece.momenta, numbers * sizeof(double));
    }
    job.momenta = reinterpret_cast<double*>(std::exchange(next, next + numbers * sizeof(double)));
    for_each_input(job.in, [&]<class T>(const InputInfo&, const T*& array) {
      if (array == nullptr) return;
      stream.copy(gpu::Direction::to_device, next, array, job.count * sizeof(T));
      array = reinterpret_cast<T*>(std::exchange(next, next + job.count * sizeof(double)));
    });
    if (parameter_bytes > 0) {
      stream.copy(gpu::Direction::to_device, next, piece.parameters, parameter_bytes);
      job.parameters = reinterpret_cast<double*>(std::exchange(next, next + parameter_bytes));
    }
    const std::byte* outputs = next;
    for_each_output(job.out, [&]<class T>(const OutputInfo&, runtime::Rows<T>& rows) {
      if (rows.data == nullptr) return;
      rows = {reinterpret_cast<T*>(std::exchange(next, next + bytes_of(rows, job.count))), rows.width, 1,
              rows.width};
    });
    card_.enqueue(job, stream);
    // A copy straight into memory that is not pinned would wait for the kernel.
    stream.copy(gpu::Direction::to_host, results, outputs, output_bytes);
    stream.record(transfer.done);
    on_their_way_.push_back({&transfer, piece, results});
  }

  void finish_oldest() {
    Piece& piece = on_their_way_.front();
    piece.transfer->done.synchronise();
    const std::size_t count = piece.job.count;
    for_each_output(piece.job.out, [&]<class T>(const OutputInfo&, const runtime::Rows<T>& rows) {
      if (rows.data == nullptr) return;
      const auto* source =
          reinterpret_cast<const T*>(std::exchange(piece.results, piece.results + bytes_of(rows, count)));
      if (rows.event_stride == rows.width && rows.entry_stride == 1) {
        std::copy_n(source, count * rows.width, rows.data);
        return;
      }
      for (std::size_t event = 0; event < count; ++event) {
        for (std::size_t k = 0; k < rows.width; ++k)
          rows.data[event * rows.event_stride + k * rows.entry_stride] = *source++;
      }
    });
    on_their_way_.pop_front();
  }

  GpuCard& card_;
  GpuContext& context_;
  std::size_t components_;
  std::deque<Piece> on_their_way_;
};

class GpuRunner final : public Runner {
 public:
  GpuRunner(const Plan& plan, const Options& options, std::span<const std::unique_ptr<GpuContext>> contexts)
      : program_(plan.program), feeders_(static_cast<int>(contexts.size())) {
    constexpr std::array methods = {ColourSum::kernel, ColourSum::blas, ColourSum::tensor};
    const Switch graphs = plan.spec.schedule.graphs;
    const bool graphs_win = plan.summary.launches >= launches_for_a_graph;
    info_ = {.device = contexts.empty() ? options.gpu_arch : contexts[0]->device.info().name,
             .colour_sum = methods[static_cast<std::size_t>(plan.shape.colour_method)],
             .graphs = graphs == Switch::automatic ? graphs_win : graphs == Switch::on,
             .runs_here = !contexts.empty()};
    const jit::Source source = kernel_source(plan.scheduler->source(program_, plan.shape));
    if (contexts.empty()) gpu::compile(vendor_of(options.backend), source, options.gpu_arch);
    for (const auto& context : contexts) cards_.emplace_back(plan, source, *context, info_.graphs);
  }

  [[nodiscard]] KernelInfo info() const override { return info_; }

  void set_slots(std::span<const double> slots) override {
    for (GpuCard& card : cards_) card.set_slots(slots);
  }

  void set_numbering(NumberingData numbering) override {
    for (GpuCard& card : cards_) card.set_numbering(numbering);
  }

  void run(const Job& job, Memory memory, void* stream) override {
    if (memory == Memory::device) {
      const gpu::Stream callers = gpu::Stream::borrow(cards_[0].context().device, stream);
      cards_[0].enqueue(job, callers);
      if (stream == nullptr) callers.synchronise();
      return;
    }
    const std::size_t share = (job.count + cards_.size() - 1) / cards_.size();
    feeders_.for_each((job.count + share - 1) / share, [&](std::size_t card, int /*thread*/) {
      HostPipeline(cards_[card], program_).run(slice(job, card * share, share));
    });
  }

 private:
  const Program& program_;
  KernelInfo info_;
  std::deque<GpuCard> cards_;
  ThreadPool feeders_;  // a thread for each card
};

}  // namespace

std::unique_ptr<Runner> make_gpu_runner(const Plan& plan, const Options& options,
                                        std::span<const std::unique_ptr<GpuContext>> cards) {
  return std::make_unique<GpuRunner>(plan, options, cards);
}

}  // namespace feynjit
