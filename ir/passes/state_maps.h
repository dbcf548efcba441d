// How the states of a current are numbered, and where a term finds the matching states of its operands.
#pragma once

#include <map>

#include "ir/program/program.h"

namespace feynjit {

/// A state is a number with a digit for each leg. The legs of the tile are the lowest digits, so an
/// amplitude's routine finds their states at fixed offsets. With Layout::states_side_by_side they follow the
/// other legs with two states instead, and each state of the tile is an operand of its own.
class StateMaps {
 public:
  /// Chooses the tile's legs so that the products load the fewest numbers.
  StateMaps(const Currents& currents, Layout layout);

  [[nodiscard]] int tile_legs() const { return tile_legs_; }
  /// Bit k says whether the tile's k-th leg is in the set.
  [[nodiscard]] unsigned tile_bits(LegSet legs) const;

  /// The start of the map for these operands. With `tiled`, it runs over the states outside the tile.
  unsigned map(std::span<const int> operands, bool tiled);
  /// The start of a map with one state, which lies at these cells of the operands.
  unsigned map_of_one_state(const std::vector<int>& cells);
  /// The state outside the tile and the one within it, if leg k has its `choice[k]`-th.
  [[nodiscard]] std::pair<int, int> state(std::span<const std::size_t> choice) const;
  /// Where the operands start that a current makes in a product.
  [[nodiscard]] std::vector<unsigned> tile_offsets(int id) const;
  std::vector<unsigned> take_entries() { return std::move(entries_); }

 private:
  unsigned start_map();
  [[nodiscard]] bool is_in_tile(int place) const {
    return place >= tile_start_ && place < tile_start_ + tile_legs_;
  }

  const Currents& currents_;
  Layout layout_;
  std::vector<int> digits_;  // the legs with several states, lowest first
  int tile_start_ = 0, tile_legs_ = 0;
  std::map<std::vector<int>, unsigned> starts_, single_starts_;
  std::vector<unsigned> entries_;
};

}  // namespace feynjit
