// A plan, compiled and ready to run on one back end.
#pragma once

#include <memory>
#include <span>

#include "ir/support/thread_pool.h"
#include "jit/source.h"
#include "kernels/emit/kernel_data.h"
#include "service/engine/job_arrays.h"
#include "service/engine/plan.h"

namespace feynjit {

class Runner {
 public:
  virtual ~Runner() = default;

  [[nodiscard]] virtual KernelInfo info() const = 0;
  /// The program's slots at a parameter point.
  virtual void set_slots(std::span<const double> slots) = 0;
  /// Needed before a plan with per-event outputs runs.
  virtual void set_numbering(NumberingData numbering) = 0;
  /// `job` has the events and the phases to run, and nothing of the program.
  virtual void run(const runtime::Job& job, Memory memory, void* stream) = 0;
};

/// The kernel's text, with the headers that it includes.
jit::Source kernel_source(std::string text);

/// The plan and the pool must outlive the runner.
std::unique_ptr<Runner> make_interpreter_runner(const Plan& plan, ThreadPool& pool);
std::unique_ptr<Runner> make_cpu_runner(const Plan& plan, const Options& options, ThreadPool& pool);
std::string cpu_source(const Plan& plan, const Options& options);

}  // namespace feynjit
