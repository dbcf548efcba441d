#include "ir/passes/weigh_channels.h"

#include <numeric>

#include "ir/algebra/memo.h"

namespace feynjit {
namespace {

using tasks::Call;
using tasks::Item;
using Use = RoutineLibrary::Use;

class ChannelWeights {
 public:
  explicit ChannelWeights(TaskPool& pool) : pool_(pool), currents_(pool.currents()) {}

  void add() {
    int lowest_power = INT32_MAX;
    for (const auto& channel : currents_.channels) {
      for (const std::vector<Product>& products : channel) {
        for (const Product& product : products) lowest_power = std::min(lowest_power, product.strong_power);
      }
    }
    pool_.enter_group(static_cast<int>(currents_.groups.size()) - 1);
    const int first_cell = pool_.add_result_cells(currents_.channels.size());
    for (int channel = 0; std::cmp_less(channel, currents_.channels.size()); ++channel) {
      Item item{.result = first_cell + channel};
      for (const std::vector<Product>& products : currents_.channels[channel]) {
        for (std::size_t i = 0; i < products.size(); ++i) {
          for (std::size_t j = 0; j <= i; ++j)
            add_interference(products[i], products[j], lowest_power, item.calls);
        }
      }
      pool_.add_sum(std::move(item), Shape().with_real_parts(1));
    }
  }

 private:
  /// No item if the part is zero.
  const std::pair<Item*, Shape>& density(const DensityPart& part, bool is_amputated, std::array<int, 2> ids) {
    return memoised(densities_, {part, is_amputated, ids}, [&]() -> std::pair<Item*, Shape> {
      const std::array shapes = {currents_.currents[ids[0]].shape, currents_.currents[ids[1]].shape};
      const int states = static_cast<int>(currents_.state_count(currents_.currents[ids[0]].legs));
      const int in_a_call = std::gcd(states, 4);
      const auto& [use, shape] = pool_.library().density(part, is_amputated, shapes, in_a_call);
      if (shape.is_zero()) return {};
      Item item;
      for (int state = 0; state < states; state += in_a_call) {
        Call& call = item.calls.emplace_back(Call{use.head});
        std::vector<int> cells;
        for (int side = 0; side < (part.is_hermitian ? 1 : 2); ++side) {
          cells.push_back(pool_.program().layout.offset(shapes[side].size(), state));
          call.operands.push_back({pool_.current(ids[side])});
        }
        call.map = pool_.maps().map_of_one_state(cells);
        pool_.program().counts.current_operations += use.operations;
      }
      return {pool_.add_sum(std::move(item), shape), shape};
    });
  }

  /// The helicity sum of a conj(b), and of its conjugate if they differ.
  void add_interference(const Product& a, const Product& b, int lowest_power, std::vector<Call>& calls) {
    DensityPart part{{currents_.currents[a.pivot].spin, currents_.currents[b.pivot].spin}, &a == &b};
    const int power = a.strong_power + b.strong_power - 2 * lowest_power;
    for (; part.number < part.count(); ++part.number) {
      const auto [pivot, pivot_shape] = density(part, false, {a.pivot, b.pivot});
      const auto [rest, rest_shape] = density(part, true, {a.rest, b.rest});
      const Use& use = pool_.library().density_product(
          part, {pivot_shape, rest_shape}, a.factor * b.factor.conjugate() * (&a == &b ? 1 : 2), power != 0);
      if (use.fixed.empty()) continue;
      calls.push_back({use.head, 0, {{pivot}, {rest}}});
      if (power != 0) calls.back().operands.push_back({pool_.strong_power(power)});
      pool_.program().counts.current_operations += use.operations;
    }
  }

  TaskPool& pool_;
  const Currents& currents_;
  std::map<std::tuple<DensityPart, bool, std::array<int, 2>>, std::pair<Item*, Shape>> densities_;
};

}  // namespace

void weigh_channels(TaskPool& pool) { ChannelWeights(pool).add(); }

}  // namespace feynjit
