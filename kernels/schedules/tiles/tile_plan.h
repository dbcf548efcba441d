// All that a tiled kernel's text and its table of steps are made of.
#pragma once

#include "kernels/schedules/tiles/weight_page.h"

namespace feynjit::tiles {

/// The parts of a kernel, each with runs of its own.
enum class Part : std::uint8_t { seeds, currents, amplitudes, overwriting };

struct UsedMove {
  Move move;
  int signed_operand = -1;  ///< none if no step negates it
  bool is_sat_out = false;  ///< by some tile that makes others of the run
};

/// Moves that are one piece of code: all those of a round, or a single one.
using Run = std::vector<UsedMove>;

struct TilePlan {
  BlockShape block;
  BlockMemory memory;
  runtime::ColourMethod colour_method = runtime::ColourMethod::kernel;
  ColourCode colour_code = ColourCode::none;
  int turns = 1;
  bool has_seeds_ahead = false;  ///< see Habits
  bool has_only_whole_rounds = false;
  std::uint64_t instructions = 0;        ///< of the runs, roughly
  int pairs_ahead = 1;                   ///< that a thread fetches of its next step
  std::array<std::vector<Run>, 4> runs;  ///< by part. A step counts them from 1
  std::vector<runtime::WordPair> steps;  ///< see kernels/runtime/tile_steps.h
  std::optional<WeightPage> weights;     ///< if there are per-event outputs
  double cycles = 0;                     ///< the estimate for one event

  [[nodiscard]] const std::vector<Run>& runs_of(Part part) const {
    return runs[static_cast<std::size_t>(part)];
  }
  /// The most that a move of that part has.
  [[nodiscard]] int states(Part part) const;
  [[nodiscard]] int sums(Part part) const;
};

/// None if the program doesn't fit in a block, or would be faster in the loops over tables.
std::optional<TilePlan> plan_tiles(const Program& program, const FieldGraph& graph, const KernelSpec& spec);

}  // namespace feynjit::tiles
