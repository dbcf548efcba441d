#include "service/core/gpu_runner.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "jit/gpu/compiler.h"
#include "kernels/emit/emit.h"
#include "service/core/gpu_card.h"

namespace feynjit {
namespace {

namespace gpu = jit::gpu;
using runtime::Job;

/// A graph saves about a microsecond a launch, and takes a hundred times that to make.
constexpr std::uint64_t launches_for_a_graph = 4;
/// Large enough to reach the speed of the bus, and small enough that the first and the last copy, which
/// nothing hides, are short.
constexpr std::size_t bytes_of_a_piece = std::size_t{4} << 20U, least_waves_of_a_piece = 4;

/// Takes a batch in host memory through one card, in pieces whose copies overlap with the work on others.
class HostPipeline {
 public:
  HostPipeline(GpuCard& card, const Program& program)
      : card_(card), context_(card.context()), components_(4 * program.legs), outputs_(program.outputs) {}

  void run(const Job& job) {
    const std::size_t wave = card_.wave(), row_bytes = (components_ + 2) * sizeof(double);
    const std::size_t size = std::max(least_waves_of_a_piece, bytes_of_a_piece / row_bytes / wave) * wave;
    for (std::size_t first = 0, turn = 0; first < job.count; first += size, ++turn) {
      if (on_their_way_.size() == context_.transfers.size()) finish_oldest();
      start(slice(job, first, size, outputs_), context_.transfers[turn % context_.transfers.size()]);
    }
    while (!on_their_way_.empty()) finish_oldest();
  }

 private:
  struct Piece {
    GpuContext::Transfer* transfer;
    Job job;
    std::byte* results;
  };

  /// Calls `visit(array, bytes, offset)` for each array of results that the job has, and returns their bytes.
  std::size_t for_each_result(Job& job, const auto& visit) const {
    std::size_t end = 0;
    const auto place = [&]<class T>(T*& array, std::size_t width) {
      if (array == nullptr) return;
      visit(array, job.count * width * sizeof(T), end);
      end += job.count * width * sizeof(T);
    };
    place(job.values, 1);
    place(job.orders, outputs_);
    place(job.status, 1);
    return end;
  }

  void start(const Job& piece, GpuContext::Transfer& transfer) {
    Job job = piece;
    const std::size_t column = (job.count - 1) * job.event_stride + 1;
    const bool by_columns = job.component_stride > column;
    if (by_columns) job.component_stride = column;
    const std::size_t numbers = column + (components_ - 1) * job.component_stride;
    const std::size_t input_bytes = (numbers + job.count) * sizeof(double);
    const std::size_t result_bytes = for_each_result(job, [](auto*, std::size_t, std::size_t) {});
    std::byte* memory =
        transfer.on_device.reserve(context_.device, input_bytes + result_bytes, transfer.done);
    std::byte* results = transfer.results.reserve(context_.device, result_bytes, transfer.done);

    const gpu::Stream& stream = transfer.stream;
    auto* momenta = reinterpret_cast<double*>(memory);
    if (by_columns) {
      stream.copy(gpu::Direction::to_device, momenta, piece.momenta,
                  gpu::Rows{components_, column * sizeof(double), column * sizeof(double),
                            piece.component_stride * sizeof(double)});
    } else {
      stream.copy(gpu::Direction::to_device, momenta, piece.momenta, numbers * sizeof(double));
    }
    job.momenta = momenta;
    if (piece.alpha_s != nullptr) {
      stream.copy(gpu::Direction::to_device, momenta + numbers, piece.alpha_s, job.count * sizeof(double));
      job.alpha_s = momenta + numbers;
    }
    for_each_result(job, [&]<class T>(T*& array, std::size_t, std::size_t offset) {
      array = reinterpret_cast<T*>(memory + input_bytes + offset);
    });
    card_.enqueue(job, stream);
    // A copy straight into memory that is not pinned would wait for the kernel.
    stream.copy(gpu::Direction::to_host, results, memory + input_bytes, result_bytes);
    stream.record(transfer.done);
    on_their_way_.push_back({&transfer, piece, results});
  }

  void finish_oldest() {
    Piece& piece = on_their_way_.front();
    piece.transfer->done.synchronise();
    for_each_result(piece.job, [&](auto* array, std::size_t bytes, std::size_t offset) {
      std::memcpy(array, piece.results + offset, bytes);
    });
    on_their_way_.pop_front();
  }

  GpuCard& card_;
  GpuContext& context_;
  std::size_t components_;
  int outputs_;
  std::deque<Piece> on_their_way_;
};

class GpuRunner final : public Runner {
 public:
  GpuRunner(const Plan& plan, const Options& options, std::span<const std::unique_ptr<GpuContext>> contexts)
      : program_(plan.program), feeders_(static_cast<int>(contexts.size())) {
    constexpr std::array methods = {ColourSum::kernel, ColourSum::blas, ColourSum::tensor};
    const bool graphs_win = plan.summary.launches >= launches_for_a_graph;
    info_ = {.device = contexts.empty() ? options.gpu_arch : contexts[0]->device.info().name,
             .colour_sum = methods[static_cast<std::size_t>(plan.shape.colour_method)],
             .graphs = options.graphs == Switch::automatic ? graphs_win : options.graphs == Switch::on,
             .runs_here = !contexts.empty()};
    const jit::Source source = kernel_source(emit_kernel(program_, plan.shape));
    if (contexts.empty()) gpu::compile(vendor_of(options.backend), source, options.gpu_arch);
    for (const auto& context : contexts) cards_.emplace_back(plan, source, *context, info_.graphs);
  }

  [[nodiscard]] KernelInfo info() const override { return info_; }

  void set_slots(std::span<const double> slots) override {
    for (GpuCard& card : cards_) card.set_slots(slots);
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
      HostPipeline(cards_[card], program_).run(slice(job, card * share, share, program_.outputs));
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
