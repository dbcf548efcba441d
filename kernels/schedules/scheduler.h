// A way to lay a program over a machine. Each has one source file here, with its layout, its entry text and
// its tuning axes.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ir/lower.h"
#include "kernels/emit/kernel_shape.h"
#include "kernels/schedules/axis.h"
#include "kernels/schedules/target.h"

namespace feynjit {

/// All that a scheduler goes by, beside the IR.
struct KernelSpec {
  Target target;
  Schedule schedule;
  KernelRequest request;
  bool vertices_cost_alike = false;  ///< see SummationOptions

  /// What a kernel may take of a multiprocessor's.
  [[nodiscard]] std::size_t shared_memory() const {
    const std::size_t asked = schedule.shape.shared_kib * kib;
    return asked > 0 ? std::min(asked, target.shared_memory()) : target.shared_memory();
  }
};

inline bool has_one_state(const Currents& currents) {
  return currents.all_states() == 1 && currents.sectors.size() == 1;
}

/// For Layout::channels_by_densities. That loses more digits than single precision can spare, or than a
/// rescue may. With one state it saves nothing.
inline bool passes_densities(const Currents& currents, const KernelSpec& spec) {
  return spec.request.precision == Precision::fp64 && !has_one_state(currents);
}

struct Estimate {
  double cycles = 0;          ///< for one event
  bool lacks_memory = false;  ///< so that some currents are computed more than once
};

class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Throws UserError for a knob that it can't serve.
  virtual void check(const KernelSpec& spec) const = 0;
  /// None if it leaves this process to the next scheduler.
  [[nodiscard]] virtual std::optional<Mapping> map(const Lowering& ir, const KernelSpec& spec) const = 0;
  /// None if it leaves to the next scheduler the program that its mapping has given.
  [[nodiscard]] virtual std::optional<KernelShape> shape(const Program& program,
                                                         const KernelSpec& spec) const = 0;
  /// None if it has no model of the time.
  [[nodiscard]] virtual std::optional<Estimate> estimate(const KernelShape& /*shape*/) const {
    return std::nullopt;
  }
  /// The value that each knob has come to, or zero if it doesn't apply.
  [[nodiscard]] virtual LaunchShape chosen(const Program& program, const KernelShape& shape) const = 0;
  [[nodiscard]] virtual std::string source(const Program& program, const KernelShape& shape) const = 0;
  /// The most promising first.
  [[nodiscard]] virtual std::vector<Axis> axes(Dialect dialect) const = 0;
};

const Scheduler& unrolled_scheduler();
const Scheduler& gradient_tables_scheduler();
const Scheduler& cpu_tables_scheduler();
const Scheduler& gpu_tiles_scheduler();
const Scheduler& gpu_tables_scheduler();

/// In the order in which they are offered a process. The last takes any.
inline std::vector<const Scheduler*> schedulers_for(Dialect dialect) {
  if (dialect == Dialect::cpp)
    return {&unrolled_scheduler(), &gradient_tables_scheduler(), &cpu_tables_scheduler()};
  return {&unrolled_scheduler(), &gradient_tables_scheduler(), &gpu_tiles_scheduler(),
          &gpu_tables_scheduler()};
}

}  // namespace feynjit
