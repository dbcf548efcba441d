// What a Process knows without a kernel, and shares with its engine.
#pragma once

#include <atomic>
#include <mutex>

#include "ir/diagrams/kinds.h"
#include "ir/passes/match_numbering.h"
#include "ir/support/thread_pool.h"
#include "service/engine/arrays.h"
#include "service/engine/plan.h"
#include "service/engine/widths/widths.h"

namespace feynjit {

struct LoadedCard {
  /// Takes the subprocesses from a `known` one of the same card, or else finds them.
  LoadedCard(const ProcessCard& card, Options given, const LoadedCard* known);

  [[nodiscard]] std::size_t checked(std::size_t subprocess) const;
  [[nodiscard]] DiagramGraph graph(std::size_t subprocess) const;
  void announce(std::string_view step, std::size_t subprocess);
  /// Calls `work` for each, on the pool's threads. Meanwhile the steps say how many are done.
  void side_by_side(std::span<const std::size_t> subprocesses, const std::function<void(std::size_t)>& work);
  /// Zero diagrams per group makes one group.
  ListedGraph listing(std::size_t subprocess, std::uint64_t diagrams_per_group = 0);
  const MatchedNumbering& numbering(std::size_t subprocess);
  /// The same, but it may have nothing else.
  const MatchedNumbering& numbered_helicities(std::size_t subprocess);
  void set_numbering(std::size_t subprocess, Numbering numbering);
  /// See Process::colour_matrix.
  std::vector<double> colour_matrix(std::size_t subprocess);
  /// The legs, and those that the outputs run over.
  Extents extents(std::size_t subprocess, OutputSet outputs);

  bool names_architecture;  ///< the user has, so that card may be absent
  Options options;          ///< with the card's choices and the hardware at hand filled in
  std::shared_ptr<const SubprocessList> owned_list;
  const SubprocessList& list = *owned_list;
  std::shared_ptr<Kinds> kinds;
  Widths widths;
  Parameters parameters;
  std::vector<SubprocessInfo> infos;
  ThreadPool pool;

 private:
  struct Facts {
    std::unique_ptr<const MatchedNumbering> numbering, own_helicities;
    std::size_t orders = 0, states = 0;
  };

  std::mutex step_mutex_;
  std::atomic<std::size_t> done_ = 0;
  std::size_t to_do_ = 0;
  std::vector<Facts> facts_;  // each filled when first needed
};

}  // namespace feynjit
