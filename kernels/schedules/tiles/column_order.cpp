#include "kernels/schedules/tiles/column_order.h"

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>
#include <set>

namespace feynjit::tiles {

std::vector<int> bits_of_a_turn(const FieldGraph& graph, int states) {
  std::set<int> weights;
  for (const FieldTask& task : graph.tasks) {
    for (const int weight : task.bits) {
      if (task.kind == StepKind::amplitudes && states % (2 * weight) == 0) weights.insert(weight);
    }
  }
  const auto overlap = [](int lower, int higher) { return higher % (2 * lower) != 0; };
  if (std::ranges::adjacent_find(weights, overlap) != weights.end()) return {};
  return {weights.begin(), weights.end()};
}

ColumnOrder::ColumnOrder(const std::vector<int>& bits, const std::vector<TaskBits>& tasks, int spread,
                         int parts)
    : spread_(spread), parts_(spread > 1 ? parts : 1) {
  std::map<int, int> between, steadiest;
  std::map<std::pair<int, int>, int> at_place;
  for (const TaskBits& task : tasks) {
    for (const int weight : task.between_tiles) ++between[weight];
    for (int place = 0; const int weight : task.of_a_tile)
      steadiest[weight] = std::max(steadiest[weight], ++at_place[{weight, place++}]);
  }
  for (const int weight : bits) bits_.push_back({weight});
  std::ranges::stable_sort(bits_, std::greater(), [&](const Bit& bit) { return between[bit.weight]; });
  if (spread == 1) return;
  const auto others = std::span(bits_).subspan(std::countr_zero<unsigned>(spread));
  for (int k = 0; 1 << k < spread; ++k) bits_[k].flips = 1 << k;
  // Tasks differ in the bits between their tiles, so the lowest few alone can't serve them all.
  for (Bit& bit : others) {
    std::pair best(0, 0);
    for (bit.flips = 0; bit.flips < spread; ++bit.flips) {
      int sum = 0;
      for (const TaskBits& task : tasks) sum += remainders(task);
      best = std::max(best, {sum, bit.flips});
    }
    bit.flips = best.second;
  }
  // The next bits choose the bank together with the row, so all tasks should set them in the same stores.
  std::ranges::stable_sort(others, std::greater(), [&](const Bit& bit) { return steadiest[bit.weight]; });
}

int ColumnOrder::remainders(const TaskBits& task) const {
  std::set<int> found = {0};
  for (int tiles = 1; const int weight : task.between_tiles) {
    const auto bit = std::ranges::find(bits_, weight, &Bit::weight);
    if (bit == bits_.end() || tiles == spread_) continue;
    tiles *= 2;
    for (const int remainder : std::set(found)) found.insert(remainder ^ bit->flips);
  }
  return static_cast<int>(found.size());
}

int ColumnOrder::operator()(int state) const {
  std::vector<Bit> falling = bits_;
  std::ranges::sort(falling, std::greater(), &Bit::weight);
  int column = state, remainder = 0;
  for (const auto [weight, flips] : falling) column = column / (2 * weight) * weight + column % weight;
  for (const auto [weight, flips] : bits_ | std::views::reverse) {
    column = 2 * column + state / weight % 2;
    remainder ^= state / weight % 2 * flips;
  }
  return column / spread_ * spread_ * parts_ + remainder;
}

int ColumnOrder::change(int state, int weight) const {
  const int before = (*this)(state), after = (*this)(state + weight), low = spread_ - 1;
  return ((after & ~low) - (before & ~low)) | ((before ^ after) & low);
}

}  // namespace feynjit::tiles
