// The library's entry: a loaded process card, whose subprocesses are compiled when first used.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ir/diagrams/kinds.h"
#include "ir/model/parameters.h"
#include "service/engine/arrays.h"
#include "service/engine/summary.h"

namespace feynjit {

class Widths;

/// One thread at a time may use a Process. Separate ones share nothing that changes.
class Process {
 public:
  /// Finds the subprocesses and their diagrams. Throws UserError if a line has none.
  Process(ProcessCard card, Options options);
  /// A new process of the other's card, without the search for its subprocesses. Any number of threads may
  /// do this at once. Options::split_orders must be the same.
  Process(const Process& other, Options options);
  Process(Process&& other) noexcept;
  Process& operator=(Process&& other) noexcept;
  ~Process();

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const Options& options() const;
  [[nodiscard]] const std::vector<SubprocessInfo>& subprocesses() const;
  [[nodiscard]] Equality equality(std::size_t subprocess) const;

  [[nodiscard]] const Parameters& parameters() const;
  /// Recompiles only where the new values change the structure: a mass, width or part of a coupling
  /// that was zero no longer is, or a mass has become zero. It fills in the open widths that it needs.
  void set_parameters(Parameters parameters);
  [[nodiscard]] Widths& widths() const;

  /// What Options and the card ask for. If that is nothing, the stored tuning, if there is one.
  [[nodiscard]] Schedule schedule(std::size_t subprocess);
  /// Takes the place of both from the next use on. If its choices contradict each other, it throws UserError
  /// and nothing changes.
  void set_schedule(std::size_t subprocess, const Schedule& schedule);
  /// Makes the present schedule the tuning of this subprocess, at this precision on this kind of device.
  void store_schedule(std::size_t subprocess);

  /// The memory that a plan would need, good to a factor of a few. Zero diagrams per group is `auto`.
  [[nodiscard]] double estimate_bytes(std::size_t subprocess, std::uint64_t diagrams_per_group) const;
  [[nodiscard]] Summary summary(std::size_t subprocess);
  /// Works out every summary now, on Options::threads threads.
  void plan_all();
  /// The IR after a pass, or the source text for the back end.
  [[nodiscard]] std::string emit(std::size_t subprocess, Stage stage, Needs needs = {});
  /// Diagram k + 1 of our own numbering, with its group. Throws UserError if there are over a million.
  [[nodiscard]] std::vector<ListedDiagram> diagrams(std::size_t subprocess);
  /// Our own, until another is set.
  [[nodiscard]] const Numbering& numbering(std::size_t subprocess);
  /// Those of the numbering. They cost little, even where the diagrams are too many to list.
  [[nodiscard]] const std::vector<std::vector<int>>& helicities(std::size_t subprocess);
  /// The overlaps of the numbering's colour flows, row by row.
  [[nodiscard]] std::vector<double> colour_matrix(std::size_t subprocess);
  /// Matches it to the subprocess by structure. On a mismatch it throws UserError, and nothing changes.
  void set_numbering(std::size_t subprocess, Numbering numbering);

  /// The legs, and the lengths that these outputs run over.
  [[nodiscard]] Extents extents(std::size_t subprocess, OutputSet outputs);
  /// Those lengths for a batch that mixes subprocesses. Throws UserError if an output's shape differs in
  /// them.
  [[nodiscard]] Extents common_extents(OutputSet outputs);

  /// Compiles now rather than at first use.
  KernelInfo compile(std::size_t subprocess, Needs needs = {});
  /// These two work on Options::threads threads. No subprocess may be named twice.
  void compile(std::span<const std::size_t> subprocesses, Needs needs);
  void compile_all();

  void evaluate(std::size_t subprocess, const Events& events, const Results& results);
  /// A batch in which each event names its subprocess, in the batch's memory. Rows of momenta are as long as
  /// the longest needs.
  void evaluate(std::span<const std::uint32_t> subprocess_of_event, const Events& events,
                const Results& results);
  /// Evaluates the batch several times, each time stopping earlier. Straight-line code has no separate parts:
  /// its time is shared out by the count of operations.
  PhaseSeconds time_phases(std::size_t subprocess, const Events& events, const Results& results);

  /// GPU back ends: memory on the first of Options::devices, freed with the last owner.
  [[nodiscard]] std::shared_ptr<void> allocate_on_device(std::size_t bytes);
  /// GPU back ends: page-locked host memory, which copies fastest.
  [[nodiscard]] std::shared_ptr<void> allocate_pinned(std::size_t bytes);
  void copy_to_host(void* host, const void* device, std::size_t bytes);
  void copy_to_device(void* device, const void* host, std::size_t bytes);
  /// Fills rows of momenta that lie end to end, and alpha_s. In device memory, the device makes them.
  void random_events(std::size_t subprocess, const RandomEvents& request, Memory memory, double* momenta,
                     double* alpha_s);

  [[nodiscard]] Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<LoadedCard> card_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace feynjit
