#include "ir/passes/colour_symmetries.h"

#include <algorithm>

namespace feynjit {
namespace {

/// `second` after `first`.
Permutation compose(const Permutation& second, const Permutation& first) {
  Permutation product;
  product.reserve(first.size());
  for (const int image : first) product.push_back(second[image]);
  return product;
}

/// Adds a highest digit to the elements' numbers, which counts the powers of the generator.
void extend(std::vector<Permutation>& images, const Permutation& generator, std::size_t order) {
  const std::size_t size = images.size();
  for (std::size_t g = 0; g < size * (order - 1); ++g) images.push_back(compose(generator, images[g]));
}

/// Twice the operations for one column.
double cost(const FlowSymmetries& symmetries) {
  // The mean dimension of the representation that a row lies in.
  const auto dimension = [](int orders) {
    return orders == orders_of_four ? 8. / 3 : (orders > 1 ? 5. / 3 : 1);
  };
  const ColourGroup& group = symmetries.group;
  const auto orbits = static_cast<double>(symmetries.representatives().size());
  return group.size() * orbits *
         (orbits * dimension(group.orders[0]) * dimension(group.orders[1]) + 3 + 2 * group.additions());
}

class Search {
 public:
  explicit Search(const ColourBasis& basis) : basis_(basis) {}

  /// With all orders of sets of these many legs, as far as there are such sets.
  [[nodiscard]] FlowSymmetries with_sets(std::initializer_list<std::size_t> sizes) const {
    FlowSymmetries found{.images = {identity(basis_.size())}};
    LegSet taken = 0;
    int* orders = found.group.orders.data();
    for (const std::size_t size : sizes) {
      const std::vector<Permutation> swaps = neighbour_swaps(size, taken);
      if (swaps.empty()) break;
      const Permutation cycle = compose(swaps[0], swaps[1]);
      extend(found.images, cycle, 3);
      extend(found.images, swaps[0], 2);
      *orders++ = size == 4 ? orders_of_four : orders_of_three;
      if (size < 4) continue;
      const Permutation both = compose(swaps[0], swaps[2]);
      extend(found.images, compose(cycle, compose(both, compose(cycle, cycle))), 2);
      extend(found.images, both, 2);
    }
    add_swaps(found);
    return found;
  }

 private:
  /// Takes a set of legs that the flows treat alike, and gives the swap of each with the next.
  std::vector<Permutation> neighbour_swaps(std::size_t size, LegSet& taken) const {
    for (int first = 0; std::cmp_less(first, legs_.size()); ++first) {
      if (contains(taken, first) || legs_[first] == 1) continue;
      std::vector<Permutation> swaps;
      LegSet set = only(first);
      for (int last = first, next = first + 1; std::cmp_less(next, legs_.size()); ++next) {
        if (contains(taken, next) || legs_[next] != legs_[first]) continue;
        Permutation slots = identity(2 * legs_.size());
        swap_legs(slots, last, next);
        std::optional<Permutation> action = basis_.action_of(slots);
        if (!action) continue;
        swaps.push_back(std::move(*action));
        set |= only(last = next);
        if (swaps.size() + 1 < size) continue;
        taken |= set;
        return swaps;
      }
    }
    return {};
  }

  void add_swaps(FlowSymmetries& found) const {
    for (const Permutation& swap : basis_.swaps()) {
      const auto commutes = [&](const Permutation& g) { return compose(swap, g) == compose(g, swap); };
      if (found.group.symmetries == max_symmetries || !std::ranges::all_of(found.images, commutes)) continue;
      FlowSymmetries larger = found;
      extend(larger.images, swap, 2);
      ++larger.group.symmetries;
      if (cost(larger) < cost(found)) found = std::move(larger);
    }
  }

  const ColourBasis& basis_;
  Representations legs_ = basis_.legs();
};

}  // namespace

std::vector<int> FlowSymmetries::representatives() const {
  std::vector<int> firsts;
  for (const int flow : images[0]) {
    if (std::ranges::all_of(images, [flow](const Permutation& g) { return g[flow] >= flow; }))
      firsts.push_back(flow);
  }
  return firsts;
}

FlowSymmetries find_colour_symmetries(const ColourBasis& basis, bool swaps_only) {
  // Sets take a second pass through the memory, and often more rows.
  constexpr double gain_needed = 1.25;
  constexpr std::size_t least_flows = 100;
  const Search search(basis);
  FlowSymmetries best = search.with_sets({});
  if (swaps_only || basis.size() < least_flows) return best;
  double lowest = cost(best) / gain_needed;
  for (const FlowSymmetries& found : {search.with_sets({4}), search.with_sets({3, 3}),
                                      search.with_sets({4, 3}), search.with_sets({4, 4})}) {
    if (cost(found) >= lowest) continue;
    lowest = cost(found);
    best = found;
  }
  return best;
}

}  // namespace feynjit
