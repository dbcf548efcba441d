// Straight-line code: a lane of a CPU or a thread of a GPU does a whole event in registers.
#include "ir/passes/shorten_lives.h"
#include "ir/passes/unroll.h"
#include "kernels/emit/kernel_text.h"
#include "kernels/schedules/scheduler.h"

namespace feynjit {
namespace {

class Unrolled final : public Scheduler {
 public:
  void check(const KernelSpec& spec) const override {
    if (spec.schedule.unroll != Switch::on || !wants_tables(spec.schedule)) return;
    throw UserError(
        {},
        "unrolled code is one kernel that sums its own colours; it goes with neither split fusion "
        "nor a colour sum by blas or tensor");
  }

  [[nodiscard]] std::optional<Mapping> map(const Lowering& ir, const KernelSpec& spec) const override {
    if (spec.request.needs.helicities || spec.request.needs.has_correlations()) return std::nullopt;
    const bool is_ruled_out = spec.schedule.unroll == Switch::off || wants_tables(spec.schedule);
    if (is_ruled_out && !is_forced(ir, spec)) return std::nullopt;
    const std::uint64_t most = most_operations(ir, spec);
    if (ir.currents.least_operations() <= most_saved_by_unrolling * most)
      return Mapping{.most_unrolled = most};
    refuse_if_asked_for(spec);
    return std::nullopt;
  }

  [[nodiscard]] std::optional<KernelShape> shape(const Program& program,
                                                 const KernelSpec& spec) const override {
    constexpr int usual_threads = 128;
    if (!program.unrolled) {
      refuse_if_asked_for(spec);
      return std::nullopt;
    }
    if (!spec.target.is_gpu())
      return KernelShape{.lanes = lanes_of(spec.target.vector_bytes, program.precision)};
    const int asked = spec.schedule.shape.threads_per_block, threads = asked > 0 ? asked : usual_threads;
    return KernelShape{.dialect = spec.target.dialect, .block_events = threads, .threads = threads};
  }

  [[nodiscard]] LaunchShape chosen(const Program& /*program*/, const KernelShape& shape) const override {
    return {.threads_per_block = shape.dialect == Dialect::cpp ? 0 : shape.threads};
  }

  [[nodiscard]] std::string source(const Program& program, const KernelShape& shape) const override {
    // Clang finds a good order by itself.
    KernelText text(program, shape, program.gradient ? "gradient" : "events");
    const Code& code = program.gradient ? *program.gradient->unrolled : *program.unrolled;
    const std::string_view run = program.gradient ? "run_unrolled_gradient" : "run_unrolled";
    text.function(
        "unrolled",
        "Wide* out, const Wide* inputs, const WideSlot* __restrict wide_slots, const Slot* __restrict slots",
        shape.dialect == Dialect::cpp ? code : shorten_lives(code),
        {.wide_results = true, .precision = program.precision, .frozen_slots = program.frozen_slots});
    return std::move(text).with_entry(
        shape.dialect == Dialect::cpp
            ? fmt::format("  for (Count first = 0; first < job->count; first += Kernel::lanes) "
                          "{}<Kernel>(*job, first);",
                          run)
            : fmt::format("  const Count event = Count{{FJ_BLOCK}} * {} + FJ_THREAD;\n"
                          "  if (event < job.count) {}<Kernel>(job, event);",
                          shape.threads, run));
  }

  [[nodiscard]] std::vector<Axis> axes(Dialect dialect) const override {
    if (dialect == Dialect::cpp) return {vary_unrolling};
    return {vary_unrolling, scale<&LaunchShape::threads_per_block, warp_size, 8, 2, 6, 3>};
  }

 private:
  static constexpr std::uint64_t on_request = 2'000'000;  ///< the most operations

  static bool wants_tables(const Schedule& schedule) {
    return schedule.fusion == Fusion::split || schedule.colour_sum == ColourSum::blas ||
           schedule.colour_sum == ColourSum::tensor;
  }

  /// A process whose amplitudes all vanish has no tables to run.
  static bool is_forced(const Lowering& ir, const KernelSpec& spec) {
    return spec.schedule.unroll == Switch::on || ir.currents.flows.empty();
  }

  /// Straight-line code is the fastest up to here, and beyond it takes too long to compile.
  static std::uint64_t most_operations(const Lowering& ir, const KernelSpec& spec) {
    constexpr std::uint64_t on_cpu = 8'000, on_gpu = 3'000;
    // Loops over so few states spend much of their time on finding the next call.
    const bool has_short_loops = ir.currents.all_states() <= 4;
    const std::uint64_t usual = spec.target.is_gpu() ? on_gpu : on_cpu * (has_short_loops ? 2 : 1);
    return (is_forced(ir, spec) ? on_request : usual) / cost_of_an_operation(spec);
  }

  static std::uint64_t cost_of_an_operation(const KernelSpec& spec) {
    constexpr std::uint64_t in_a_gradient = 3, in_quad = 16;
    return (spec.request.needs.has_gradient() ? in_a_gradient : 1) *
           (spec.request.precision == Precision::quad ? in_quad : 1);
  }

  static void refuse_if_asked_for(const KernelSpec& spec) {
    if (spec.schedule.unroll != Switch::on) return;
    throw UserError({}, "the process takes over {} operations, too many to unroll; leave `unroll` at auto{}",
                    on_request / cost_of_an_operation(spec),
                    spec.request.needs.has_gradient()
                        ? ", and for a gradient take another back end than the interpreter"
                        : "");
  }
};

}  // namespace

const Scheduler& unrolled_scheduler() {
  static const Unrolled scheduler;
  return scheduler;
}

}  // namespace feynjit
