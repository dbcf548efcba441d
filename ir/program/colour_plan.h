// The colour sum, block-diagonalised by the symmetries of the colour matrix.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ir/algebra/number.h"
#include "ir/program/butterflies.h"

namespace feynjit {

/// A kernel holds all of their images in registers.
constexpr int max_symmetries = 4;

/// Relabellings of the legs that keep the colour matrix: all orders of up to two sets of three or four legs,
/// times commuting swaps. An element's number has a digit for the first set, for the second, and for each
/// swap.
struct ColourGroup {
  std::array<int, 2> orders = {1, 1};
  int symmetries = 0;  ///< the swaps

  [[nodiscard]] int size() const { return orders[0] * orders[1] << symmetries; }
  /// Additions of the transform, for each entry.
  [[nodiscard]] double additions() const {
    const auto of_set = [](int count) { return count == orders_of_four ? 3.5 : (count > 1 ? 2.7 : 0); };
    return symmetries + of_set(orders[0]) + of_set(orders[1]);
  }

  /// The Fourier transform of a function on the group: in place, and not normalised.
  template <class T>
  void transform(std::span<T> values) const {
    for (int first = 0; orders[0] > 1 && first < size(); first += orders[0])
      transform_orders(&values[first], orders[0]);
    const int inner = orders[0] * orders[1];
    std::array<T, orders_of_four> run{};
    for (int k = 0; orders[1] > 1 && k < size() / orders[1]; ++k) {
      T* first = &values[k / orders[0] * inner + k % orders[0]];
      for (int h = 0; h < orders[1]; ++h) run[h] = first[h * orders[0]];
      transform_orders(run.data(), orders[1]);
      for (int h = 0; h < orders[1]; ++h) first[h * orders[0]] = run[h];
    }
    for (int step = inner; step < size(); step *= 2) {
      for (int first = 0; first < size(); first += 2 * step) {
        for (int k = first; k < first + step; ++k) butterfly(values[k], values[k + step]);
      }
    }
  }
};

/// Amplitudes are rows. Row `g * orbits + o` is the image of orbit o under the group's g-th element; where a
/// flow comes up twice, its second row is zero. The transform over g leaves blocks.
struct ColourPlan {
  /// Adds the sum of entry(i, j) y_i y_j over j <= i to an output, where y_i is row `row(i)`.
  struct Block {
    int output = 0, first_row = 0, size = 0;
    std::vector<std::int64_t> triangle;  ///< row by row
    int gap = 0;  ///< between the halves of a block for two order classes, in a plan by pairs

    [[nodiscard]] int row(int i) const { return first_row + i + (2 * i >= size ? gap : 0); }
    [[nodiscard]] std::int64_t entry(int i, int j) const {
      return i < size && j <= i ? triangle[static_cast<std::size_t>(i) * (i + 1) / 2 + j] : 0;
    }
  };

  ColourGroup group;
  int orbits = 0;  ///< of all order classes together
  int orbits_of_a_class = 0;
  std::vector<int> row_of_flow;  ///< in the first class
  /// Where each row goes after the transform, so that those of a block are neighbours. With swaps alone it
  /// stays.
  std::vector<unsigned> places;
  std::vector<Block> blocks;  ///< by output
  /// Each pair of order classes has blocks of its own. Otherwise a block spans all classes of its output.
  bool is_by_pairs = false;
  /// Entries are used times this power of two, which keeps them exact and near 1 in single precision.
  Number entry_scale = 1;
  Number factor = 1;  ///< of every output
  /// The largest that one flow with an amplitude of 1 gives, before the factor.
  double weight_of_a_flow = 0;
  /// The pairs of order classes that any output has, the lower first.
  std::vector<std::pair<int, int>> class_pairs;

  [[nodiscard]] int rows() const { return orbits * group.size(); }
  [[nodiscard]] int row(int order_class, int flow) const {
    return row_of_flow[flow] + order_class * orbits_of_a_class;
  }
  /// For one real column of amplitudes.
  [[nodiscard]] std::uint64_t operations() const {
    auto count = static_cast<std::uint64_t>(rows() * group.additions());
    for (const Block& block : blocks) count += block.triangle.size() + block.size;
    return count;
  }

  /// What the blocks read, for the column whose row r is `amplitude(r)`.
  template <class T>
  [[nodiscard]] std::vector<T> transformed(const auto& amplitude) const {
    std::vector<T> all(rows()), orbit(group.size());
    for (int first = 0; first < orbits; ++first) {
      for (int g = 0; g < group.size(); ++g) orbit[g] = amplitude(g * orbits + first);
      group.transform(std::span(orbit));
      for (int g = 0; g < group.size(); ++g) all[places[g * orbits + first]] = orbit[g];
    }
    return all;
  }
};

std::string to_text(const ColourPlan& plan);

}  // namespace feynjit
