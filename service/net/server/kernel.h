// A subprocess, compiled for one set of needs, which all handles with the same recipe share. Each has a
// Process to itself, so that compiling one holds up no other.
#pragma once

#include <list>

#include "service/net/server/cards.h"
#include "service/net/server/merger.h"

namespace feynjit::server {

using SharedParameters = std::shared_ptr<const Parameters>;

struct Recipe {
  std::shared_ptr<const Card> card;
  Options options;
  std::size_t subprocess = 0;
  Schedule schedule;
  SharedParameters parameters;
  std::shared_ptr<const Numbering> numbering;  ///< null for our own
  Needs needs;

  /// A new Process that follows it. The caller has reserved its memory.
  [[nodiscard]] Process make_process() const;
  /// Throws a Refusal if it asks to unroll too much. It plans only tables, whose memory the caller has
  /// reserved.
  void check_unrolled_size() const;
};

struct Caller {
  /// Null for those of the recipe. Others replace them, as Process::set_parameters does.
  SharedParameters parameters;
  CheckPresence check_presence = [] {};
};

class Kernel {
 public:
  /// Quick, as it leaves planning and compiling to the first call that needs them.
  Kernel(Recipe recipe, Workshop& workshop, Metrics& metrics);

  const Extents& extents(const Caller& caller);
  Summary summary(const Caller& caller);

  struct Compiled {
    KernelInfo info;
    std::vector<std::string> warnings;
  };
  [[nodiscard]] bool is_compiled() const { return is_compiled_; }
  const Compiled& compile(const Caller& caller);
  void evaluate(const protocol::Batch& batch, const Caller& caller);

 private:
  /// The sole use of the process, at these parameters.
  [[nodiscard]] std::unique_lock<std::timed_mutex> take(const Caller& caller);

  /// Compiles what its calls need.
  KernelInfo warm_up();

  Recipe recipe_;
  Workshop& workshop_;
  Metrics& metrics_;
  Reservation memory_;
  Process process_;
  std::timed_mutex mutex_;
  SharedParameters applied_;
  std::vector<std::string> parameter_names_;  // of the last batch that had any
  bool is_size_checked_ = false;
  // A second try would only repeat these. The second does not hold for events with parameters of their own.
  std::exception_ptr refusal_, refusal_to_compile_;
  std::atomic<bool> has_extents_ = false, is_compiled_ = false;
  Extents extents_;
  Compiled compiled_;
  Merger merger_;
};

/// Where handles find a kernel. An idle one may be dropped, and is then made again.
class Slot {
 public:
  Slot(Recipe given, bool shared) : recipe(std::move(given)), is_shared(shared) {}

  const Recipe recipe;
  /// Otherwise it belongs to a handle whose parameters have changed, and follows them.
  const bool is_shared;

 private:
  friend class Kernels;
  std::shared_ptr<Kernel> kernel_;
  std::uint64_t last_use_ = 0;
};

class Kernels {
 public:
  Kernels(Workshop& workshop, Metrics& metrics);

  std::shared_ptr<Slot> shared_slot(Recipe recipe);
  std::shared_ptr<Slot> own_slot(Recipe recipe);
  std::shared_ptr<Kernel> open(Slot& slot);
  bool is_compiled(const Slot& slot);
  /// For its memory. False if there was nothing to drop.
  bool drop_idle();

 private:
  /// Those that hold a kernel. The caller lets go of them after the mutex, since that may free one.
  std::vector<std::shared_ptr<Slot>> filled_slots();

  Workshop& workshop_;
  Metrics& metrics_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Slot>> slots_;
  std::list<std::shared_ptr<Slot>> latest_;  // they stay warm for the next client, when their own have gone
  std::uint64_t clock_ = 0;
};

}  // namespace feynjit::server
