// The engine of this machine: the schedule and the kernels of each subprocess, each made when first needed.
#pragma once

#include <map>
#include <mutex>

#include "service/engine/engine.h"
#include "service/engine/gpu_runner.h"
#include "service/engine/loaded_card.h"
#include "service/engine/shared_kernels.h"
#include "service/engine/stored_tuning.h"

namespace feynjit {

class LocalEngine final : public Engine {
 public:
  explicit LocalEngine(LoadedCard& card);

  void note_new_parameters() override;
  void note_new_numbering(std::size_t subprocess) override;
  Schedule schedule(std::size_t subprocess) override;
  void set_schedule(std::size_t subprocess, const Schedule& schedule) override;
  void store_schedule(std::size_t subprocess) override;
  Summary summary(std::size_t subprocess) override;
  std::string emit(std::size_t subprocess, Stage stage, Needs needs) override;
  KernelInfo compile(std::size_t subprocess, Needs needs) override;
  void evaluate(std::size_t subprocess, const Events& events, const Results& results) override;
  PhaseSeconds time_phases(std::size_t subprocess, const Events& events, const Results& results) override;
  GpuContext& first_card() override;

 private:
  struct Compiled {
    std::optional<PlanInUse> plan;
    std::shared_ptr<Runner> runner;  // after the plan, which it refers to
    std::vector<double> masses;      // of the legs that are loaded, set with the slots
    bool runs_here = false, has_slots = false, has_numbering = false;
    bool may_be_stale = false;  // the parameters have changed, and may yet change back
  };
  struct Subject {
    std::map<KernelRequest, Compiled> kernels;
    std::optional<Schedule> schedule;
    bool is_tuned = false;
    std::optional<std::uint64_t> colour_flows;
  };

  [[nodiscard]] bool rescues(Precision precision) const;
  /// A rescue adds the errors to the needs.
  [[nodiscard]] KernelRequest request_for(Needs needs, Precision precision, const Events& events = {}) const;
  Compiled& compiled(std::size_t subprocess, const KernelRequest& request);
  /// Stored tunings are found by this text, so it must never change.
  [[nodiscard]] TuningSubject tuning_subject(std::size_t subprocess) const;
  /// With the subprocess's schedule. That is made for one precision, so a rescue goes by the cost model.
  Options options_for(std::size_t subprocess, Precision precision);
  const PlanInUse& plan(std::size_t subprocess, const KernelRequest& request);
  /// None if the kernels are for a card that is not here.
  std::span<const std::unique_ptr<GpuContext>> cards_that_run_kernels();
  Runner& runner(std::size_t subprocess, const KernelRequest& request);
  void give_parameters(std::size_t subprocess, Compiled& kernel, const PlanInUse& made, Precision precision);
  /// At one precision.
  void run(std::size_t subprocess, const Events& events, const Results& results, Precision precision,
           unsigned phases = runtime::all_phases);
  /// Redoes the events whose error is too large at the next precision, and so on.
  void run_and_rescue(std::size_t subprocess, const Events& events, Results results, Precision precision);

  LoadedCard& card_;
  const Options& options_ = card_.options;
  SharedKernels shared_{card_};
  std::string device_name_;
  bool has_warned_ = false;
  std::mutex cards_mutex_;
  std::vector<std::unique_ptr<GpuContext>> cards_;
  std::vector<Subject> subjects_;  // after the cards, which their runners refer to
};

}  // namespace feynjit
