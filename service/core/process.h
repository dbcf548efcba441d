// The library's entry: a loaded process card, whose subprocesses are compiled when first used.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ir/model/parameters.h"
#include "service/core/batch.h"
#include "service/core/options.h"

namespace feynjit {

struct SubprocessInfo {
  std::string name;                     ///< "g g > t t~", with decay products in place of their parents
  std::vector<int> incoming, outgoing;  ///< indices into the model's particles
  std::uint64_t diagrams = 0;
  int tag = 0;
};

/// What the compiler makes of a subprocess under the current options.
struct Summary {
  std::uint64_t helicities = 0, colour_flows = 0, denominator = 0;
  std::vector<std::uint64_t> groups;  ///< the diagrams in each
  Fusion fusion = Fusion::fused;
  bool unrolled = false;
  std::uint64_t launches = 0, currents = 0, stored_currents = 0;
  std::uint64_t operations = 0;             ///< floating-point instructions for one event
  std::vector<std::string> squared_orders;  ///< "QCD^2=4 QED^2=0"; only with Options::split_orders
};

/// Seconds that a batch spends in each part of the calculation.
struct PhaseSeconds {
  double currents = 0, amplitudes = 0, colour_sum = 0;
};

/// What a subprocess was compiled for, with every `auto` resolved.
struct KernelInfo {
  std::string device;  ///< "znver3, 4 lanes" or the card's name
  ColourSum colour_sum = ColourSum::kernel;
  bool graphs = false;
  bool runs_here = true;  ///< false if it was compiled for other hardware, into the cache alone
};

enum class Stage : std::uint8_t { diagrams, groups, currents, program, source };

/// RAMBO events in the centre-of-mass frame, each with its own alpha_s. Event `first + i` depends on its
/// number and the seed alone.
struct RandomEvents {
  std::size_t count = 0;
  std::uint64_t first = 0, seed = 1;
  double energy = 0;  ///< of the collision; a decay takes its parent's mass instead
};

/// One thread at a time may use a Process. Separate ones share nothing but compiled code.
class Process {
 public:
  /// Finds the subprocesses and their diagrams. Throws UserError if a line has none.
  Process(ProcessCard card, Options options);
  Process(Process&& other) noexcept;
  Process& operator=(Process&& other) noexcept;
  ~Process();

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const Options& options() const;
  [[nodiscard]] const std::vector<SubprocessInfo>& subprocesses() const;

  [[nodiscard]] const Parameters& parameters() const;
  /// Recompiles only where the new values change the structure: a mass, width or part of a coupling
  /// that was zero no longer is, or a mass has become zero.
  void set_parameters(Parameters parameters);

  [[nodiscard]] Summary summary(std::size_t subprocess);
  /// The IR after a pass, or the source text for the back end.
  [[nodiscard]] std::string emit(std::size_t subprocess, Stage stage);
  /// Compiles now rather than at first use.
  KernelInfo compile(std::size_t subprocess);
  /// Compiles every subprocess, on Options::threads threads.
  void compile_all();

  void evaluate(std::size_t subprocess, const Events& events, const Results& results);
  /// A batch in host memory in which each event names its subprocess. Rows are as long as the longest needs.
  void evaluate(std::span<const std::uint32_t> subprocess_of_event, const Events& events, const Results& results);
  /// Evaluates the batch several times, each time stopping earlier. Straight-line code has no separate parts:
  /// its time is shared out by the count of operations.
  PhaseSeconds time_phases(std::size_t subprocess, const Events& events, const Results& results);

  /// GPU back ends: memory on the first of Options::devices, freed with the last owner.
  [[nodiscard]] std::shared_ptr<void> allocate_on_device(std::size_t bytes);
  /// GPU back ends: page-locked host memory, which copies fastest.
  [[nodiscard]] std::shared_ptr<void> allocate_pinned(std::size_t bytes);
  void copy_to_host(void* host, const void* device, std::size_t bytes);
  /// Fills rows of momenta that lie end to end, and alpha_s. In device memory, the device makes them.
  void random_events(std::size_t subprocess, const RandomEvents& request, Memory memory, double* momenta,
                     double* alpha_s);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace feynjit
