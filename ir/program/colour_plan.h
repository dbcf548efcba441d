// The colour sum, block-diagonalised by the symmetries of the colour matrix.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/algebra/number.h"

namespace feynjit {

/// A kernel holds a whole orbit in registers.
constexpr int max_symmetries = 4;

/// In place, and not normalised. The size is a power of two.
template <class T>
void walsh_hadamard(std::span<T> values) {
  for (std::size_t bit = 1; bit < values.size(); bit *= 2) {
    for (std::size_t k = 0; k < values.size(); ++k) {
      if ((k & bit) != 0) continue;
      const T first = values[k], second = values[k | bit];
      values[k] = first + second;
      values[k | bit] = first - second;
    }
  }
}

/// Amplitudes are rows. Row `g * orbits + o` is the image of orbit o under the g-th of 2^symmetries
/// relabellings; where a flow comes up twice, its second row is zero. A Walsh-Hadamard transform over g
/// leaves blocks.
struct ColourPlan {
  /// Adds the sum of entry(i, j) y_i y_j over j <= i to an output, where y_i is row `first_row + i`.
  struct Block {
    int output = 0, first_row = 0, size = 0;
    std::vector<std::int64_t> triangle;  ///< row by row

    [[nodiscard]] std::int64_t entry(int i, int j) const {
      return i < size && j <= i ? triangle[static_cast<std::size_t>(i) * (i + 1) / 2 + j] : 0;
    }
  };

  int symmetries = 0;
  int orbits = 0;  ///< of all order classes together
  int orbits_of_a_class = 0;
  std::vector<int> row_of_flow;  ///< in the first class
  std::vector<Block> blocks;     ///< by output
  /// Entries are used times this power of two, which keeps them exact and near 1 in single precision.
  Number entry_scale = 1;
  Number factor = 1;  ///< of every output

  [[nodiscard]] int rows() const { return orbits << symmetries; }
  [[nodiscard]] int row(int order_class, int flow) const {
    return row_of_flow[flow] + order_class * orbits_of_a_class;
  }
  /// For one real column of amplitudes.
  [[nodiscard]] std::uint64_t operations() const {
    std::uint64_t count = static_cast<std::uint64_t>(rows()) * symmetries;
    for (const Block& block : blocks) count += block.triangle.size() + block.size;
    return count;
  }
};

}  // namespace feynjit
