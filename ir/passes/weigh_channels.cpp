#include "ir/passes/weigh_channels.h"

#include <algorithm>

#include "ir/passes/densities.h"

namespace feynjit {
namespace {

using tasks::Call;
using tasks::Item;
using Use = RoutineLibrary::Use;

class ChannelWeights {
 public:
  explicit ChannelWeights(TaskPool& pool) : pool_(pool), currents_(pool.currents()), densities_(pool) {
    for (const Channel& channel : currents_.channels) {
      for (const std::vector<Product>& products : channel) {
        for (const Product& product : products) lowest_power_ = std::min(lowest_power_, product.strong_power);
      }
    }
  }

  void add() {
    const std::span channels(currents_.channels);
    pool_.enter_group(static_cast<int>(currents_.groups.size()) - 1);
    const int first_cell = pool_.add_result_cells(channels.size());
    if (layout_.channels_on_demand) {
      add_result(channels, pool_.add_result_cells(2), 2);
      pool_.begin_optional_tasks();
    }
    for (int k = 0; std::cmp_less(k, channels.size()); ++k)
      add_result(channels.subspan(k, 1), first_cell + k);
  }

 private:
  using Channel = std::vector<std::vector<Product>>;

  void add_result(std::span<const Channel> channels, int cell, int cells = 1) {
    Item item{.result = cell};
    std::map<Densities::Kind, std::vector<Densities::Pairing>> squares;  // by the kind of their pivot
    for (const Channel& channel : channels) {
      for (const std::vector<Product>& products : channel) {
        for (std::size_t i = 0; i < products.size(); ++i) {
          const Product& product = products[i];
          for (std::size_t j = 0; j < i; ++j) add_interference(product, products[j], item.calls);
          if (layout_.channels_by_densities && currents_.currents[product.pivot].spin <= Spin::vector) {
            squares[densities_.kind_of(product.pivot)].push_back(
                {{product.pivot, product.rest}, weight(product, product)});
          } else if (currents_.all_states() == 1) {
            item.calls.push_back(square(product));
          } else {
            add_interference(product, product, item.calls);
          }
        }
      }
    }
    for (const auto& [kind, pairings] : squares) {
      for (const Densities::Block& block : densities_.blocks(pairings)) {
        if (cells == 1) {
          add_product({{kind.spin, kind.spin}, true}, block, item.calls);
        } else {
          item.calls.push_back(product_and_size(kind.spin, block));
        }
      }
    }
    pool_.add_sum(std::move(item), Shape().with_real_parts(cells));
  }

  Call square(const Product& product) {
    const DensityWeight own = weight(product, product);
    return pool_.call(densities_.routines().square(product, own), [&](int k) {
      return k < 2 ? pool_.current(k == 0 ? product.pivot : product.rest) : pool_.strong_power(own.power);
    });
  }

  Call product_and_size(Spin spin, const Densities::Block& block) {
    const Use& use = densities_.routines().product_and_size(
        spin, {block.sides[0].second, block.sides[1].second}, block.weight);
    return pool_.call(
        use, [&](int k) { return k < 2 ? block.sides[k].first : pool_.strong_power(block.weight.power); });
  }

  [[nodiscard]] DensityWeight weight(const Product& a, const Product& b) const {
    return {a.factor * b.factor.conjugate() * (&a == &b ? 1 : 2),
            a.strong_power + b.strong_power - 2 * lowest_power_};
  }

  /// The helicity sum of a conj(b), and of its conjugate if they differ.
  void add_interference(const Product& a, const Product& b, std::vector<Call>& calls) {
    DensityPart part{{currents_.currents[a.pivot].spin, currents_.currents[b.pivot].spin}, &a == &b};
    for (; part.number < part.count(); ++part.number) {
      add_product(part,
                  {{densities_.of_states(part, false, {a.pivot, b.pivot}),
                    densities_.of_states(part, true, {a.rest, b.rest})},
                   weight(a, b)},
                  calls);
    }
  }

  void add_product(const DensityPart& part, const Densities::Block& block, std::vector<Call>& calls) {
    const auto& [pivot, rest] = block.sides;
    const auto [factor, power] = block.weight;
    const Use& use = pool_.library().density_product(part, {pivot.second, rest.second}, factor, power != 0);
    if (use.fixed.empty()) return;
    calls.push_back({use.head, 0, {{pivot.first}, {rest.first}}});
    if (power != 0) calls.back().operands.push_back({pool_.strong_power(power)});
    pool_.program().counts.current_operations += use.operations;
  }

  TaskPool& pool_;
  const Currents& currents_;
  Densities densities_;
  const Layout& layout_ = pool_.program().layout;
  int lowest_power_ = INT32_MAX;
};

void find_optional(const Item* item, std::map<unsigned, unsigned>& states_by_task) {
  if (!item->is_optional || !states_by_task.emplace(item->task, item->states).second) return;
  for (const Call& call : item->calls) {
    for (const tasks::Operand& operand : call.operands) find_optional(operand.item, states_by_task);
  }
}

}  // namespace

void weigh_channels(TaskPool& pool) { ChannelWeights(pool).add(); }

void list_optional_tasks(TaskPool& pool) {
  Program& program = pool.program();
  if (!program.events) return;
  EventLayout::OnDemand& lists = program.events->on_demand;
  std::vector<const Item*> results(program.result_cells);
  unsigned first_task = UINT32_MAX, end_task = 0;
  for (const Item& item : pool.items()) {
    if (item.result >= 0) results[item.result] = &item;
    if (!item.is_optional) continue;
    first_task = std::min(first_task, item.task);
    end_task = std::max(end_task, item.task + 1);
  }
  if (end_task == 0) return;
  const auto step_from = [&program](unsigned task) {
    return static_cast<unsigned>(std::ranges::lower_bound(program.steps, task, {}, &Step::first_task) -
                                 program.steps.begin());
  };
  lists.first_step = step_from(first_task);
  lists.end_step = step_from(end_task);
  lists.starts = {0};
  for (const Item* result : results) {
    std::map<unsigned, unsigned> needed;
    if (result != nullptr) find_optional(result, needed);
    for (const auto& [task, states] : needed) lists.steps.push_back({StepKind::currents, task, 1, states, 1});
    lists.starts.push_back(static_cast<unsigned>(lists.steps.size()));
  }
}

}  // namespace feynjit
