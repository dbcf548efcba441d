#include <algorithm>

#include "jit/cpu/cpu.h"
#include "kernels/emit/entry.h"
#include "kernels/emit/kernel_data.h"
#include "service/engine/machine.h"
#include "service/engine/quiet_arithmetic.h"
#include "service/engine/runner.h"
#include "service/engine/scratch.h"

namespace feynjit {
namespace {

using runtime::Job;

/// A thread takes about this many vector operations at a time: long beside a hand-over, short beside a batch.
constexpr std::uint64_t operations_in_a_turn = 100'000;

KernelShape shape_on(const Plan& plan, const jit::CpuTarget& cpu) {
  KernelSpec spec = plan.spec;
  spec.target.vector_bytes = cpu.vector_bytes;
  spec.target.vector_registers = cpu.vector_registers;
  return plan.scheduler->shape(plan.program, spec).value();
}

class CpuRunner final : public Runner {
 public:
  CpuRunner(const Plan& plan, const Options& options, ThreadPool& pool)
      : program_(plan.program),
        is_split_(plan.summary.fusion == Fusion::split),
        pool_(pool),
        target_(jit::cpu_target(options.cpu_arch)),
        shape_(shape_on(plan, target_)),
        tables_(table_outline(program_, shape_)),
        scratch_(pool.size()),
        pages_in_a_turn_(operations_in_a_turn / (plan.summary.operations + 100) + 1) {
    const jit::Source source = kernel_source(plan.scheduler->source(program_, shape_));
    if (!target_.runs_here) {
      jit::compile_for_cpu(source, target_);
      return;
    }
    module_ = jit::load_on_cpu(source, target_);
    kernel_ = module_->function<void(const Job*)>(std::string(entry_name));
    if (program_.unrolled) return;
    colour_ = pack_colour(program_, shape_);
    point_at_tables(tables_, program_, colour_, [](const auto& array) { return array.data(); });
  }

  [[nodiscard]] KernelInfo info() const override {
    return {.device = fmt::format("{}, {} lanes", target_.name, shape_.lanes),
            .runs_here = target_.runs_here};
  }

  void set_slots(std::span<const double> slots) override {
    wide_slots_.assign(slots.begin(), slots.end());
    slots_ = pack_numbers(slots, scalar_bytes(program_.precision));
    tables_.wide_slots = wide_slots_.data();
    tables_.slots = slots_.data();
  }

  void set_numbering(NumberingData numbering) override {
    numbering_ = std::move(numbering);
    point_at_numbering(tables_, numbering_, [](const auto& array) { return array.data(); });
  }

  void run(const Job& job, Memory /*memory*/, void* /*stream*/) override {
    const std::size_t turn = pages_in_a_turn_ * shape_.lanes;
    if (job.count <= turn || pool_.size() == 1) return run_on_thread(job, 0);
    const std::size_t turns = (job.count + turn - 1) / turn;
    check_memory(std::min<std::size_t>(turns, pool_.size()));
    pool_.for_each(
        turns, [&](std::size_t item, int thread) { run_on_thread(slice(job, item * turn, turn), thread); });
  }

 private:
  void run_on_thread(Job job, int thread) {
    const QuietArithmetic quiet;
    static_cast<runtime::Tables&>(job) = tables_;
    if (!program_.unrolled) lend_memory(job, scratch_[thread]);
    if (!is_split_) return kernel_(&job);
    for (std::size_t first = 0; first < job.count; first += shape_.lanes) {
      for_each_launch(slice(job, first, shape_.lanes), program_,
                      [this](const Job& launch) { kernel_(&launch); });
    }
  }

  [[nodiscard]] std::size_t cell_bytes() const { return shape_.lanes * real_bytes(program_.precision); }
  [[nodiscard]] std::size_t scratch_bytes() const {
    return (tables_.page_cells + tables_.local_cells + sum_cells_ + 1) * cell_bytes();
  }

  /// The system would grant the memory, and then kill the program for touching it.
  void check_memory(std::size_t threads) const {
    const std::uint64_t limit = memory_limit(), fitting = limit / scratch_bytes();
    if (threads <= fitting) return;
    throw UserError({},
                    "each of {} threads needs {} MiB for this process, and there are {} MiB; take at most {}",
                    threads, (scratch_bytes() >> 20U) + 1, limit >> 20U, std::max<std::size_t>(fitting, 1));
  }

  void lend_memory(Job& job, Scratch& scratch) const {
    std::byte* memory = scratch.get(scratch_bytes());
    job.pages = memory;
    job.local = memory + job.page_cells * cell_bytes();
  }

  const Program& program_;
  bool is_split_;
  ThreadPool& pool_;
  jit::CpuTarget target_;
  KernelShape shape_;
  runtime::Tables tables_;
  std::vector<Scratch> scratch_;  // by thread
  std::size_t sum_cells_ = sum_cells(program_);

  std::size_t pages_in_a_turn_;
  std::shared_ptr<const jit::CpuModule> module_;
  void (*kernel_)(const Job*) = nullptr;
  ColourData colour_;
  NumberingData numbering_;
  std::vector<double> wide_slots_;
  Bytes slots_;
};

}  // namespace

std::unique_ptr<Runner> make_cpu_runner(const Plan& plan, const Options& options, ThreadPool& pool) {
  return std::make_unique<CpuRunner>(plan, options, pool);
}

std::string cpu_source(const Plan& plan, const Options& options) {
  return plan.scheduler->source(plan.program, shape_on(plan, jit::cpu_target(options.cpu_arch)));
}

}  // namespace feynjit
