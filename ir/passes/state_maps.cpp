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
  // Slices differ in the highest digits, and read again the currents that lack those legs.
  std::ranges::stable_sort(std::span(digits_).subspan(tile_legs_), {}, [&](int leg) {
    double sum = currents.states[leg] == 2 || !layout.states_side_by_side ? 0 : HUGE_VAL;
    for (const auto& [legs, count] : loads)
      sum += contains(legs, leg) ? count * static_cast<double>(currents.state_count(legs)) : 0;
    return std::pair(layout.rotated_legs_lowest && !is_vector_or_tensor(currents.spins[leg]), sum);
  });
  if (!layout.states_side_by_side) return;
  const auto others = std::ranges::find_if(digits_, [&](int leg) { return currents.states[leg] != 2; });
  tile_start_ =
      static_cast<int>(std::rotate(digits_.begin(), digits_.begin() + tile_legs_, others) - digits_.begin());
}

unsigned StateMaps::tile_bits(LegSet legs) const {
  unsigned bits = 0;
  for (int k = 0; k < tile_legs_; ++k) bits |= contains(legs, digits_[tile_start_ + k]) ? 1U << k : 0;
  return bits;
}

std::pair<int, int> StateMaps::state(std::span<const std::size_t> choice) const {
  std::pair<int, int> numbers;
  for (int place = static_cast<int>(digits_.size()) - 1; place >= 0; --place) {
    int& number = is_in_tile(place) ? numbers.second : numbers.first;
    number = number * currents_.states[digits_[place]] + static_cast<int>(choice[digits_[place]]);
  }
  return numbers;
}

// The digits below the tile's are binary, so its offsets and those of the other legs simply add.
std::vector<unsigned> StateMaps::tile_offsets(int id) const {
  if (!layout_.states_side_by_side) return {0};
  const Current& current = currents_.currents[id];
  const auto below = std::count_if(digits_.begin(), digits_.begin() + tile_start_,
                                   [&](int leg) { return contains(current.legs, leg); });
  std::vector<unsigned> offsets;
  for (int state = 0; state < 1 << std::popcount(tile_bits(current.legs)); ++state) {
    offsets.push_back(layout_.offset(current.shape.size(), state << below));
  }
  return offsets;
}

unsigned StateMaps::start_map() {
  entries_.resize((entries_.size() + 3) / 4 * 4);
  return static_cast<unsigned>(entries_.size());
}

unsigned StateMaps::map_of_one_state(const std::vector<int>& cells) {
  return memoised(single_starts_, cells, [&] {
    const unsigned start = start_map();
    entries_.insert(entries_.end(), cells.begin(), cells.end());
    entries_.resize(start + map_width(static_cast<int>(cells.size())));
    return start;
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
      if (!tiled || !is_in_tile(place)) {
        digits.push_back({k, radix, weights[k]});
        key.insert(key.end(), {k, radix, weights[k]});
      }
      weights[k] *= radix;
    }
  }
  return memoised(starts_, std::move(key), [&] {
    const unsigned start = start_map();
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
      entries_.resize(start + (state + 1) * map_width(static_cast<int>(own.size())));
    }
    return start;
  });
}

}  // namespace feynjit
