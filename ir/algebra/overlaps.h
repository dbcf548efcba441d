// The overlaps of many colour flows.
#pragma once

#include <algorithm>
#include <map>

#include "ir/algebra/colour.h"
#include "ir/algebra/memo.h"

namespace feynjit {

/// Pairs of flows that differ only in the numbers of like legs have one overlap, which is worked out once.
class Overlaps {
 public:
  explicit Overlaps(Representations legs) : legs_(legs) {}

  std::int64_t operator()(const ColourFlow& a, const ColourFlow& b) {
    // New numbers would change the sign of an epsilon.
    if (has_epsilon(a) || has_epsilon(b)) return overlap(a, b, legs_);
    const std::vector<int>& numbers = memoised(numbers_, a, [&] { return numbers_along_wires(a); });
    return memoised(known_, std::pair(renumbered(a, numbers), renumbered(b, numbers)),
                    [&] { return overlap(a, b, legs_); });
  }

 private:
  static bool has_epsilon(const ColourFlow& flow) {
    return std::ranges::any_of(flow.partner, [](std::uint8_t partner) {
      return partner >= ColourFlow::first_epsilon && partner != ColourFlow::unused;
    });
  }

  [[nodiscard]] std::vector<int> numbers_along_wires(const ColourFlow& flow) const {
    std::vector<int> numbers(legs_.size(), -1);
    for (std::size_t start = 0; start < legs_.size(); ++start) {
      for (std::size_t leg = start; leg < legs_.size() && numbers[leg] < 0; leg = flow.partner[2 * leg] / 2) {
        int free = 0;
        while (legs_[free] != legs_[leg] || std::ranges::count(numbers, free) > 0) ++free;
        numbers[leg] = free;
      }
    }
    return numbers;
  }

  static ColourFlow renumbered(const ColourFlow& flow, const std::vector<int>& numbers) {
    const auto moved = [&](std::size_t slot) { return 2 * numbers[slot / 2] + slot % 2; };
    ColourFlow result;
    for (std::size_t slot = 0; slot < 2 * numbers.size(); ++slot) {
      if (flow.partner[slot] != ColourFlow::unused) result.partner[moved(slot)] = moved(flow.partner[slot]);
    }
    return result;
  }

  Representations legs_;
  std::map<ColourFlow, std::vector<int>> numbers_;
  std::map<std::pair<ColourFlow, ColourFlow>, std::int64_t> known_;
};

}  // namespace feynjit
