// The columns of the amplitudes are computed in turns, each with the fields that it lacks, so that few fields
// are in memory at a time.
#pragma once

#include "kernels/schedules/tiles/field_graph.h"

namespace feynjit::tiles {

/// Which fields wait in memory for a later turn. The others are computed again.
enum class Keeping : std::uint8_t {
  ahead,  ///< all, and the first turn has the first level of every turn, which spares the others a level
  all,
  inner,  ///< as `whole`, and those from which other currents are made
  whole,  ///< those whose task one turn needs in all its states
};

struct Habits {
  Keeping keeping = Keeping::all;
  /// The currents that no result needs wait until the results are complete, and take their memory.
  bool results_first = false;
  /// The seeds of the next page come beside the last amplitudes, which must read none. They keep their
  /// places.
  bool seeds_ahead = false;
};

/// The states of a task that a turn computes.
struct Piece {
  int task = 0;
  std::vector<int> states;
  unsigned free_bits = 0;  ///< those of the task's that lead from each of these states to another
};

struct Turn {
  /// The seeds, which only the first turn has; at least one level of currents; the amplitudes.
  std::vector<std::vector<Piece>> levels;
  std::vector<int> stay_of_field;
};

struct Moment {
  static constexpr int amplitudes = INT32_MAX;
  int turn = 0, level = 0;

  auto operator<=>(const Moment&) const = default;
};

/// The time of a field in memory, from its writing to its last reading.
struct Stay {
  Moment first, last;
  int size = 0;  ///< zero for a result, which has a place of its own
};

struct Turns {
  std::vector<Turn> turns;
  std::vector<Stay> stays;
  bool has_seeds_ahead = false;
};

/// `count` divides the states of all sectors together.
Turns plan_turns(const FieldGraph& graph, int count, Habits habits);

}  // namespace feynjit::tiles
