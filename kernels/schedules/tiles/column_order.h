// Which column each state of a turn has in the rows of amplitudes. The colour sum takes them in any order, so
// they get one in which the threads of a warp store to different banks.
#pragma once

#include "kernels/schedules/tiles/field_graph.h"

namespace feynjit::tiles {

/// The weights of the amplitudes' bits that vary within a turn of so many states. None if the tasks disagree
/// on them, as they may where one side of each product has a leg with three states and its neighbour.
std::vector<int> bits_of_a_turn(const FieldGraph& graph, int states);

/// The weights of a task's bits.
struct TaskBits {
  std::vector<int> of_a_tile;
  std::vector<int> between_tiles;  ///< the lowest first
};

class ColumnOrder {
 public:
  /// Each state has the column of its own number.
  ColumnOrder() = default;
  /// Neighbouring tiles of a task are to differ in their columns' remainders by `spread`, a power of two for
  /// which the turn has enough `bits`. Unless it is 1, `parts` runs of so many columns follow each other.
  ColumnOrder(const std::vector<int>& bits, const std::vector<TaskBits>& tasks, int spread, int parts);

  /// Of the real part.
  [[nodiscard]] int operator()(int state) const;
  /// What setting a bit of the state does: the bits below `spread` flip the column's, and the rest is added.
  [[nodiscard]] int change(int state, int weight) const;
  /// How many of them the task's first tiles get.
  [[nodiscard]] int remainders(const TaskBits& task) const;

 private:
  struct Bit {
    int weight = 0;
    int flips = 0;  ///< of the column's bits below `spread`
  };

  int spread_ = 1, parts_ = 1;
  std::vector<Bit> bits_;  // those that make the lowest ones of a column, in that order
};

}  // namespace feynjit::tiles
