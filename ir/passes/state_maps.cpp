#include "ir/passes/state_maps.h"

#include <algorithm>
#include <cmath>

#include "ir/algebra/memo.h"

namespace feynjit {

StateMaps::StateMaps(const Currents& currents, Layout layout) : currents_(currents), layout_(layout) {
  std::map<LegSet, double> loads;  // of the fields over each set of legs
  for (const std::vector<Amplitude>& group : currents.groups) {
    for (const Amplitude& amplitude : group) {
      for (const Product& product : amplitude.products) {
        for (const int side : {product.pivot, product.rest})
          loads[currents.currents[side].legs] += currents.currents[side].shape.size();
      }
    }
  }
  for (int leg = 0; std::cmp_less(leg, currents.states.size()); ++leg) {
    if (currents.states[leg] > 1) digits_.push_back(leg);
  }
  for (LegSet tile = 0; 2 << tile_legs_ <= layout.tile; ++tile_legs_) {
    const auto cost = [&](int leg) {
      double sum = currents.states[leg] == 2 ? 0 : HUGE_VAL;
      for (const auto& [legs, count] : loads) sum += count * (1 << std::popcount(legs & (tile | only(leg))));
      return sum;
    };
    const auto next = digits_.begin() + tile_legs_,
               best = std::ranges::min_element(next, digits_.end(), {}, cost);
    if (best == digits_.end() || currents.states[*best] != 2) break;
    tile |= only(*best);
    std::rotate(next, best, best + 1);
  }
}

unsigned StateMaps::tile_bits(LegSet legs) const {
  unsigned bits = 0;
  for (int k = 0; k < tile_legs_; ++k) bits |= contains(legs, digits_[k]) ? 1U << k : 0;
  return bits;
}

int StateMaps::state(std::span<const std::size_t> choice) const {
  int number = 0;
  for (auto leg = digits_.rbegin(); leg != digits_.rend(); ++leg)
    number = number * currents_.states[*leg] + static_cast<int>(choice[*leg]);
  return number;
}

unsigned StateMaps::map_of_one_state(const std::vector<int>& cells) {
  return memoised(single_starts_, cells, [&] {
    entries_.insert(entries_.end(), cells.begin(), cells.end());
    return static_cast<unsigned>(entries_.size() - cells.size());
  });
}

unsigned StateMaps::map(std::span<const int> operands, bool tiled) {
  struct Digit {
    int operand, radix, weight;
  };
  std::vector<Digit> digits;
  std::vector<int> weights(operands.size(), 1), key = {static_cast<int>(operands.size())};
  for (const int operand : operands) key.push_back(currents_.currents[operand].shape.size());
  for (int place = 0; std::cmp_less(place, digits_.size()); ++place) {
    const int leg = digits_[place], radix = currents_.states[leg];
    for (int k = 0; std::cmp_less(k, operands.size()); ++k) {
      if (!contains(currents_.currents[operands[k]].legs, leg)) continue;
      if (!tiled || place >= tile_legs_) {
        digits.push_back({k, radix, weights[k]});
        key.insert(key.end(), {k, radix, weights[k]});
      }
      weights[k] *= radix;
    }
  }
  return memoised(starts_, std::move(key), [&] {
    const auto start = static_cast<unsigned>(entries_.size());
    int count = 1;
    for (const Digit& digit : digits) count *= digit.radix;
    for (int state = 0; state < count; ++state) {
      std::vector<int> own(operands.size());
      int rest = state;
      for (const Digit& digit : digits)
        own[digit.operand] += std::exchange(rest, rest / digit.radix) % digit.radix * digit.weight;
      for (std::size_t k = 0; k < own.size(); ++k) {
        entries_.push_back(layout_.offset(currents_.currents[operands[k]].shape.size(), own[k]));
      }
    }
    return start;
  });
}

}  // namespace feynjit
