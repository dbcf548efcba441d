// From the rounds of each warp to the table of steps.
#pragma once

#include "kernels/schedules/tiles/tile_plan.h"

namespace feynjit::tiles {

/// What one tile does in a move.
struct Lane {
  unsigned head = 0;         ///< zero if it sits the move out
  std::vector<int> numbers;  ///< the first entries
  std::vector<int> stays;    ///< the others
};

struct DraftRound {
  Part part = Part::seeds;
  std::vector<int> moves;
  std::vector<std::vector<Lane>> lanes;  ///< by move, with one for each place in the warp
  std::size_t tiles = 0;                 ///< the first places have one
  unsigned flags = 0;                    ///< for the head of its last step
};

/// Those of the runs, beside which the rest of a kernel fits in an instruction cache of 128 KiB. A third more
/// takes half as long again.
constexpr std::uint64_t cached_instructions = 6500;

/// By warp.
using Draft = std::vector<std::vector<DraftRound>>;

std::vector<Access> accesses_of(const Draft& draft, RowShape rows);

/// Gives the plan its runs and its steps. `chunks` has the first of each stay.
void write_steps(const Draft& draft, const std::vector<int>& chunks, const Tiler& tiler,
                 const Program& program, TilePlan& plan);

}  // namespace feynjit::tiles
