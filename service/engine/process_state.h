// Behind a Process: the schedule, numbering and kernels of each subprocess, each made when first needed.
#pragma once

#include <map>
#include <mutex>

#include "service/engine/gpu_runner.h"
#include "service/engine/process.h"
#include "service/engine/remote_engine.h"
#include "service/engine/selection.h"

namespace feynjit {

struct Process::State {
  struct Compiled {
    std::unique_ptr<const Plan> plan;
    std::unique_ptr<Runner> runner;  // after the plan, which it refers to
    std::vector<double> masses;      // of the plan's legs, set with the slots
    bool runs_here = false, has_slots = false, has_numbering = false;
    bool may_be_stale = false;  // the parameters have changed, and may yet change back
  };
  struct Entry {
    std::map<Variant, Compiled> kernels;
    std::unique_ptr<const MatchedNumbering> numbering;
    std::optional<Schedule> schedule;
    bool is_tuned = false;
    std::optional<std::uint64_t> colour_flows;
  };

  /// Without `known` subprocesses it finds those of the card.
  State(const ProcessCard& card, Options given, std::shared_ptr<const SubprocessList> known);
  [[nodiscard]] std::size_t checked(std::size_t subprocess) const;
  [[nodiscard]] DiagramGraph graph(std::size_t subprocess) const;
  void announce(std::string_view step, std::size_t subprocess);
  [[nodiscard]] bool rescues(Precision precision) const;
  /// The kernel that a call starts with, unless it asks for the errors.
  [[nodiscard]] Variant usual(Detail detail = Detail::value) const;
  Compiled& compiled(std::size_t subprocess, Variant variant);
  /// Stored tunings are found by this text, so it must never change.
  [[nodiscard]] TuningSubject tuning_subject(std::size_t subprocess) const;
  /// With the subprocess's schedule.
  Options options_for(std::size_t subprocess);
  /// A schedule is made for one precision, so a rescue goes by the cost model.
  Options options_for(std::size_t subprocess, Variant variant);
  const Plan& plan(std::size_t subprocess, Variant variant);
  const Plan& plan(std::size_t subprocess) { return plan(subprocess, usual()); }
  /// A numbering does not depend on the groups, and so needs no server.
  ListedGraph listing(std::size_t subprocess, bool needs_groups = false);
  const MatchedNumbering& numbering(std::size_t subprocess);
  /// None if the kernels are for a card that is not here.
  std::span<const std::unique_ptr<GpuContext>> cards_that_run_kernels();
  GpuContext& first_card();
  Runner& runner(std::size_t subprocess, Variant variant);
  /// At one precision.
  void run(std::size_t subprocess, const Events& events, const Results& results, Precision precision,
           unsigned phases = runtime::all_phases);
  /// Redoes the events whose error is too large at the next precision, and so on.
  void run_and_rescue(std::size_t subprocess, const Events& events, Results results, Precision precision);
  RowWidths row_widths(std::size_t subprocess, Detail detail);

  bool names_architecture, has_warned = false;
  Options options;
  std::string card_name;
  std::shared_ptr<const SubprocessList> owned_list;
  const SubprocessList& list = *owned_list;
  Parameters parameters;
  std::vector<SubprocessInfo> infos;
  std::mutex mutex;  // for what the threads of `compile_all` share
  ThreadPool pool;
  std::vector<std::unique_ptr<GpuContext>> cards;
  std::vector<Entry> entries;
  std::unique_ptr<RemoteEngine> remote;
};

}  // namespace feynjit
