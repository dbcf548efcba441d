// Combinatorics: sets of external legs, permutations, choices and counts.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace feynjit {

constexpr int max_legs = 16;

/// Bit k stands for leg k.
using LegSet = std::uint32_t;

constexpr LegSet only(int leg) { return LegSet{1} << leg; }
constexpr LegSet first_legs(int count) { return only(count) - 1; }
constexpr bool contains(LegSet legs, int leg) { return (legs >> leg & 1) != 0; }

inline std::vector<int> members(LegSet legs) {
  std::vector<int> list;
  for (; legs != 0; legs &= legs - 1) list.push_back(std::countr_zero(legs));
  return list;
}

/// The sign of the permutation that sorts the legs of `first` followed by those of `second`.
constexpr int merge_sign(LegSet first, LegSet second) {
  int swaps = 0;
  for (; first != 0; first &= first - 1) swaps += std::popcount(second & first_legs(std::countr_zero(first)));
  return swaps % 2 == 0 ? 1 : -1;
}

/// The sign of the permutation that sorts `values`.
inline int sorting_sign(std::span<const int> values) {
  int sign = 1;
  for (std::size_t a = 0; a < values.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) sign = values[b] > values[a] ? -sign : sign;
  }
  return sign;
}

constexpr std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) {
  return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}
constexpr std::uint64_t saturating_multiply(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

/// Calls `visit` with every list of indices below `sizes`, the last one changing fastest.
template <class Visit>
void for_each_choice(const std::vector<std::size_t>& sizes, Visit&& visit) {
  for (const std::size_t size : sizes) {
    if (size == 0) return;
  }
  std::vector<std::size_t> choice(sizes.size());
  for (std::size_t place = 1; place > 0;) {
    visit(static_cast<const std::vector<std::size_t>&>(choice));
    for (place = sizes.size(); place > 0 && ++choice[place - 1] == sizes[place - 1]; --place)
      choice[place - 1] = 0;
  }
}

}  // namespace feynjit
