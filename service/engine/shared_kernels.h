// The plans and runners that the subprocesses of one kind have in common.
#pragma once

#include <functional>

#include "ir/diagrams/kinds.h"
#include "jit/shared_objects.h"
#include "service/engine/loaded_card.h"
#include "service/engine/runner.h"
#include "service/engine/stored_plans.h"

namespace feynjit {

/// A plan as one subprocess uses it.
class PlanInUse {
 public:
  /// With a plan that is the subprocess's own.
  explicit PlanInUse(std::shared_ptr<const Plan> own);
  PlanInUse(std::shared_ptr<const Plan> plan, const Subprocess& subprocess, Kinship kinship);

  const Plan* operator->() const { return plan_.get(); }
  const Plan& operator*() const { return *plan_; }

  [[nodiscard]] bool holds_for(const Parameters& parameters) const;
  [[nodiscard]] std::vector<double> slot_values(const Parameters& parameters) const;
  /// In an event, of each leg that the kernel loads.
  [[nodiscard]] const std::vector<int>& positions() const { return positions_; }
  /// Tells the job where the legs are.
  void place_legs(runtime::Job& job) const;
  /// The same for those that may share a runner, and so its slots. Empty for an own plan.
  [[nodiscard]] const std::string& runner_key() const { return runner_key_; }

 private:
  std::shared_ptr<const Plan> plan_;
  Substitution substitution_;
  std::vector<int> positions_;
  std::unique_ptr<Crossing> crossing_;
  std::string runner_key_;
};

/// Threads may ask at once. What several of them need is made once, and lives while any holds it.
class SharedKernels {
 public:
  explicit SharedKernels(LoadedCard& card) : card_(card) {}

  PlanInUse plan(std::size_t subprocess, const Options& options, const KernelRequest& request);
  /// The runner must go before the plan.
  std::shared_ptr<Runner> runner(const PlanInUse& plan, const std::function<std::unique_ptr<Runner>()>& make);
  void note_new_parameters() { ++parameter_changes_; }

 private:
  std::optional<PlanInUse> plan_of_kind(std::size_t subprocess, const Options& options,
                                        const KernelRequest& request);

  LoadedCard& card_;
  StoredPlans stored_{card_.parameters.model()};
  std::uint64_t parameter_changes_ = 0;
  jit::SharedObjects<const Plan> plans_;
  jit::SharedObjects<Runner> runners_;
};

}  // namespace feynjit
