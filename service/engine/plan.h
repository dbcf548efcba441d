// Offers a subprocess to the schedulers, and lowers it for the first that takes it. It needs no compiler and
// no device.
#pragma once

#include "kernels/schedules/scheduler.h"
#include "service/engine/options.h"
#include "service/engine/summary.h"

namespace feynjit {

class Expansion;
class StoredPlans;

struct Plan {
  Program program;
  const Scheduler* scheduler = nullptr;
  KernelSpec spec;
  /// For a GPU. That of a CPU depends on the host, which only the compiler knows.
  KernelShape shape;
  std::vector<int> positions;  ///< of each of the program's legs in an event
  Summary summary;             ///< less the colour flows, which only reports need
  /// For a polynomial. The program is then of its model.
  std::shared_ptr<const Expansion> expansion;

  [[nodiscard]] bool holds_for(const Parameters& parameters, Zeros zeros = Zeros::at_least) const;
  [[nodiscard]] std::vector<double> slot_values(const Parameters& parameters) const;
};

Dialect dialect_of(Backend backend);

/// Throws UserError if the options contradict each other.
void check_options(const Options& options);

/// In these options the card's choices have been filled in, and a GPU's architecture is named. The request's
/// precision takes the place of theirs. The plan is looked for among the `stored` ones, or else added to
/// them.
Plan make_plan(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
               const KernelRequest& request, StoredPlans* stored = nullptr);

/// The diagrams of a subprocess one by one, in the groups that the options give.
struct ListedGraph {
  DiagramGraph graph;
  DiagramList list;
};
ListedGraph list_subprocess(const Subprocess& subprocess, const Parameters& parameters,
                            const Options& options);

/// The IR of any stage before the source.
std::string stage_text(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
                       const KernelRequest& request, Stage stage);

}  // namespace feynjit
