// What a client has loaded: a card with its options, parameters, numberings and schedules.
#pragma once

#include "service/net/server/kernel.h"

namespace feynjit::server {

/// What one request works with. Later changes of its handle don't touch it.
struct Use {
  std::shared_ptr<Kernel> kernel;
  Caller caller;
  SharedParameters parameters;
};

/// A process for a single job, such as listing the diagrams.
struct Errand {
  Reservation memory;
  Process process;
};

class TuningRecord;

/// Any number of threads may use it, and none waits for another's change. Each change gives it a new
/// revision. Whatever takes an Asker tells it the revision, or throws a Refusal if it wants another.
class Handle {
 public:
  /// Throws if the options contradict each other, or the card's largest subprocess is too large.
  Handle(std::shared_ptr<const Card> loaded, const Options& chosen, Parameters parameters, Kernels& kernels,
         Workshop& workshop);

  const std::shared_ptr<const Card> card;
  const Options options;

  void check_revision(Asker& asker);
  Use use(std::size_t subprocess, Needs needs, Asker& asker);
  /// With the schedule and the numbering.
  Recipe recipe(std::size_t subprocess, Asker& asker);
  SharedParameters parameters(Asker& asker);
  Errand errand(const Recipe& recipe, bool lists_diagrams);

  /// On an error, these change nothing.
  void change_parameters(const std::function<void(Parameters&)>& change, Asker& asker);
  void set_numbering(std::size_t subprocess, Numbering numbering, Asker& asker);
  /// Compiles each kernel that was in use, and then puts them all in place.
  void set_schedule(std::size_t subprocess, const Schedule& schedule, Asker& asker);

  std::shared_ptr<TuningRecord> tuning(std::size_t subprocess);
  void set_tuning(std::size_t subprocess, std::shared_ptr<TuningRecord> record);

  std::atomic<bool> is_unloaded = false;

 private:
  using Slots = std::map<Needs, std::shared_ptr<Slot>>;
  struct Entry {
    std::optional<Schedule> schedule;  // settled at first use, as a later tuning may be stored
    std::shared_ptr<const Numbering> numbering;
    Slots slots;
    std::shared_ptr<TuningRecord> tuning;
  };

  Recipe recipe_under_lock(std::size_t subprocess, Needs needs);
  void check_under_lock(Asker& asker) const;
  void revise_under_lock(Asker& asker);

  Kernels& kernels_;
  Workshop& workshop_;
  std::timed_mutex changing_;  // held throughout a change
  std::mutex mutex_;           // held briefly, for the members below
  std::uint64_t revision_ = 0;
  SharedParameters parameters_;
  std::map<std::size_t, Entry> entries_;
};

}  // namespace feynjit::server
