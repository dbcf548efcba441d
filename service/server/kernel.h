// A subprocess, compiled for one kind of call, which all handles with the same recipe share. Each has a
// Process to itself, so that compiling one holds up no other.
#pragma once

#include <list>

#include "service/server/cards.h"
#include "service/server/merger.h"

namespace feynjit::server {

using SharedParameters = std::shared_ptr<const Parameters>;

/// Calls that make a Process compile different things.
struct Kind {
  Detail detail = Detail::value;
  bool has_errors = false;
  bool adds_orders = false;  ///< to per-event outputs

  auto operator<=>(const Kind&) const = default;
};

struct Recipe {
  std::shared_ptr<const Card> card;
  Options options;
  std::size_t subprocess = 0;
  Schedule schedule;
  SharedParameters parameters;
  std::shared_ptr<const Numbering> numbering;  ///< null for our own
  Kind kind;

  /// A new Process that follows it. The caller has reserved its memory.
  [[nodiscard]] Process make_process() const;
};

/// A call's `parameters` are null for those of the recipe. Others replace them, as Process::set_parameters
/// does.
class Kernel {
 public:
  /// Quick, as it leaves planning and compiling to the first call that needs them.
  Kernel(Recipe recipe, Workshop& workshop, Metrics& metrics);

  const protocol::Extents& extents(const SharedParameters& parameters);
  Summary summary(const SharedParameters& parameters);

  struct Compiled {
    KernelInfo info;
    std::vector<std::string> warnings;
  };
  [[nodiscard]] bool is_compiled() const { return is_compiled_; }
  const Compiled& compile(const SharedParameters& parameters);
  void evaluate(const protocol::Batch& batch, const SharedParameters& parameters,
                const std::function<void()>& between_turns);

 private:
  /// The sole use of the process, at these parameters.
  [[nodiscard]] std::unique_lock<std::mutex> take(const SharedParameters& parameters);
  void check_unrolled_size();
  /// Compiles what calls of its kind need.
  KernelInfo warm_up();

  Recipe recipe_;
  Workshop& workshop_;
  Metrics& metrics_;
  Reservation memory_;
  Process process_;
  std::mutex mutex_;
  SharedParameters applied_;
  std::atomic<bool> has_extents_ = false, is_compiled_ = false;
  protocol::Extents extents_;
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

 private:
  /// Those that hold a kernel. The caller lets go of them after the mutex, since that may free one.
  std::vector<std::shared_ptr<Slot>> filled_slots();
  bool drop_idle();

  Workshop& workshop_;
  Metrics& metrics_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Slot>> slots_;
  std::list<std::shared_ptr<Slot>> latest_;  // they stay warm for the next client, when their own have gone
  std::uint64_t clock_ = 0;
};

}  // namespace feynjit::server
