#include <algorithm>
#include <cmath>

#include "ir/program/interpreter.h"
#include "kernels/runtime/colour_correlations.h"
#include "kernels/runtime/event_outputs.h"
#include "kernels/runtime/gradient_outputs.h"
#include "kernels/runtime/spin_correlations.h"
#include "kernels/runtime/terms.h"
#include "service/engine/quiet_arithmetic.h"
#include "service/engine/runner.h"

namespace feynjit {
namespace {

using runtime::Job;

/// What the runtime's code for the per-event outputs needs to know of a kernel.
template <int count>
struct HostKernel {
  using Real = double;
  using Scalar = double;
  using Doubles = double;
  static constexpr int lanes = 1, cell = 1, symmetries = count, panel_rows = 1, column_tile = 1;
  static constexpr bool has_column_sum = false, with_errors = false;
};

template <int count = max_symmetries>
void write_event_outputs(int symmetries, const Job& job, double* page, double factor, double status) {
  if constexpr (count > 0) {
    if (symmetries < count) return write_event_outputs<count - 1>(symmetries, job, page, factor, status);
  }
  runtime::EventOutputs<HostKernel<count>>{{job, page, page + job.amplitudes_at, 0, 0}}.run(&factor, &status);
}

class InterpreterRunner final : public Runner {
 public:
  InterpreterRunner(const Plan& plan, ThreadPool& pool) : program_(plan.program), pool_(pool) {
    if (!program_.events && !program_.colour_correlations) return;
    tables_ = table_outline(program_, {});
    colour_ = pack_colour(program_, {}, sizeof(double));
    point_at_tables(tables_, program_, colour_, [](const auto& array) { return array.data(); });
  }

  [[nodiscard]] KernelInfo info() const override { return {.device = "interpreter"}; }
  void set_slots(std::span<const double> slots) override { slots_.assign(slots.begin(), slots.end()); }

  void set_numbering(NumberingData numbering) override {
    numbering_ = std::move(numbering);
    point_at_numbering(tables_, numbering_, [](const auto& array) { return array.data(); });
  }

  void run(const Job& job, Memory /*memory*/, void* /*stream*/) override {
    std::vector<std::unique_ptr<Interpreter>> interpreters(pool_.size());
    pool_.for_each(job.count, [&](std::size_t event, int thread) {
      if (!interpreters[thread]) interpreters[thread] = Interpreter::of(program_, slots_);
      evaluate(*interpreters[thread], slice(job, event, 1));
    });
  }

 private:
  void evaluate(Interpreter& interpreter, Job job) const {
    const QuietArithmetic quiet;
    const int legs = program_.legs, incoming = program_.incoming;
    const auto given = [&job](int leg, int mu) {
      return job.momenta[(4 * job.positions[leg] + mu) * job.component_stride];
    };
    std::vector<double> momenta(4 * legs);
    for (int k = 0; k < 4 * legs; ++k) {
      momenta[k] = program_.in_rest_frame ? runtime::in_rest_frame(job, legs, incoming, given, k / 4, k % 4)
                                          : given(k / 4, k % 4);
    }
    const int column = program_.parameter_code ? program_.parameter_code->alpha_s_of_events : -1;
    const double* own_alpha_s = column >= 0 ? job.parameters + column : job.in.alpha_s;
    const double alpha_s = own_alpha_s != nullptr ? *own_alpha_s : job.default_alpha_s;
    static_cast<runtime::Tables&>(job) = tables_;
    if (program_.one_helicity) {
      for (int leg = 0; leg < legs; ++leg)
        momenta.push_back(runtime::OneHelicity(job, 0).state(job, legs, leg));
    }
    momenta.insert(momenta.end(), job.parameters, job.parameters + job.parameter_count);
    Interpreter::Outcome outcome = interpreter.evaluate(momenta, alpha_s, job.crossing);
    const double coupling = runtime::four_pi * alpha_s;
    double status = job.parameter_count == 0
                        ? runtime::inspect(job, legs, incoming, given, coupling)
                        : runtime::inspect_with_parameters(job, legs, incoming, given, coupling,
                                                           outcome.conditions.data(), job.parameters,
                                                           static_cast<int>(job.parameter_count));
    if (program_.one_helicity) {
      if (status == 0) status = runtime::as_number(runtime::OneHelicity(job, 0).status);
      runtime::write_sampled_helicity(job, 0, status);
    }
    const double weight = runtime::OneHelicity::weight(job);
    const double faults = runtime::nan_unless_ok(status, 0.);
    runtime::put(job.out.errors, 0, 0, outcome.error + faults);
    if (program_.gradient) {
      for (int k = 0; k < 4 * legs; ++k) momenta[k] = given(k / 4, k % 4);
      write_gradient(job, momenta, outcome, faults);
    }
    if (program_.events || program_.colour_correlations)
      finish_page(job, outcome, momenta, weight * outcome.normalisation + faults, status);
    if (program_.events) return;
    if (program_.has_terms) {
      const std::size_t numbers = program_.precision == Precision::quad ? 2 : 1;
      std::vector<double> table;
      for (std::size_t k = program_.slots.size() * numbers; k < slots_.size(); k += numbers)
        table.push_back(slots_[k]);
      const runtime::Terms<double> terms{table.data(), program_.outputs};
      terms.write(job.out.polynomial, 0, faults, [&](int k) { return weight * outcome.outputs[k] + faults; });
      outcome.value = terms.value<double>([&](int k) { return outcome.outputs[k]; });
    }
    for (std::size_t k = 0; k < outcome.outputs.size(); ++k)
      runtime::put(job.out.orders, 0, k, outcome.outputs[k] + faults);
    runtime::put(job.out.values, 0, 0, weight * outcome.value + faults);
    runtime::put(job.out.status, 0, 0, runtime::status_of(status, outcome.value));
  }

  void write_gradient(const Job& job, const std::vector<double>& given, const Interpreter::Outcome& outcome,
                      double faults) const {
    const auto write = [faults](const runtime::Rows<double>& rows, std::size_t entry, double slope) {
      runtime::put(rows, 0, entry, slope + faults);
    };
    runtime::write_momentum_slopes(job, program_.legs, program_.incoming, program_.in_rest_frame,
                                   given.data(), outcome.by_momenta.data(), write);
    for (std::size_t k = 0; k < outcome.by_inputs.size(); ++k)
      write(job.out.d_parameters, k, outcome.by_inputs[k]);
  }

  /// What is made of the amplitudes, by the kernels' own code.
  void finish_page(const Job& job, const Interpreter::Outcome& outcome, std::span<const double> momenta,
                   double factor, double status) const {
    std::vector<double> page(job.page_cells);
    std::ranges::copy(outcome.stored, page.data());
    std::ranges::copy(outcome.amplitudes, page.data() + job.amplitudes_at);
    const runtime::PageCells<HostKernel<0>> cells{job, page.data(), page.data() + job.amplitudes_at, 0, 0};
    runtime::ColourCorrelator<HostKernel<0>>{cells}.run(factor);
    if (!program_.events) return;
    write_event_outputs(program_.colour.group.symmetries, job, page.data(), factor, status);
    runtime::SpinCorrelator<HostKernel<0>>{cells}.run(
        factor, [momenta](int leg, int mu) { return momenta[4 * leg + mu]; });
  }

  const Program& program_;
  ThreadPool& pool_;
  std::vector<double> slots_;
  runtime::Tables tables_{};
  ColourData colour_;
  NumberingData numbering_;
};

}  // namespace

std::unique_ptr<Runner> make_interpreter_runner(const Plan& plan, ThreadPool& pool) {
  return std::make_unique<InterpreterRunner>(plan, pool);
}

}  // namespace feynjit
