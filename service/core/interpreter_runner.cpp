#include <algorithm>
#include <cmath>
#include <numeric>

#include "ir/program/interpreter.h"
#include "service/core/quiet_arithmetic.h"
#include "service/core/runner.h"

namespace feynjit {
namespace {

class InterpreterRunner final : public Runner {
 public:
  InterpreterRunner(const Plan& plan, ThreadPool& pool) : program_(plan.program), pool_(pool) {}

  [[nodiscard]] KernelInfo info() const override { return {.device = "interpreter"}; }
  void set_slots(std::span<const double> slots) override { slots_.assign(slots.begin(), slots.end()); }

  void run(const runtime::Job& job, Memory /*memory*/, void* /*stream*/) override {
    std::vector<std::optional<Interpreter>> interpreters(pool_.size());
    pool_.for_each(job.count, [&](std::size_t event, int thread) {
      if (!interpreters[thread]) interpreters[thread].emplace(program_, slots_);
      evaluate(*interpreters[thread], slice(job, event, 1, program_.outputs));
    });
  }

 private:
  void evaluate(Interpreter& interpreter, const runtime::Job& job) const {
    const QuietArithmetic quiet;
    std::vector<double> momenta(4 * program_.legs);
    for (int k = 0; k < 4 * program_.legs; ++k) {
      momenta[k] = job.momenta[(4 * job.positions[k / 4] + k % 4) * job.component_stride];
    }
    const double alpha_s = job.alpha_s != nullptr ? *job.alpha_s : job.default_alpha_s;
    const auto is_finite = [](double number) { return std::isfinite(number); };
    const bool is_good = is_finite(alpha_s) && alpha_s >= 0 && std::ranges::all_of(momenta, is_finite);
    const std::vector<double> outputs =
        is_good ? interpreter.evaluate(momenta, alpha_s) : std::vector<double>(program_.outputs, NAN);
    *job.values = std::accumulate(outputs.begin(), outputs.end(), 0.0);
    if (job.orders != nullptr) std::ranges::copy(outputs, job.orders);
    const unsigned char of_value = is_finite(*job.values) ? runtime::status_ok : runtime::status_not_finite;
    if (job.status != nullptr) *job.status = is_good ? of_value : runtime::status_bad_input;
  }

  const Program& program_;
  ThreadPool& pool_;
  std::vector<double> slots_;
};

}  // namespace

std::unique_ptr<Runner> make_interpreter_runner(const Plan& plan, ThreadPool& pool) {
  return std::make_unique<InterpreterRunner>(plan, pool);
}

}  // namespace feynjit
