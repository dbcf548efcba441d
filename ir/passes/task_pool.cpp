#include "ir/passes/task_pool.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "ir/algebra/memo.h"

namespace feynjit {

using tasks::Call;
using tasks::Item;
using Use = RoutineLibrary::Use;

TaskPool::TaskPool(const Currents& currents, Program& program)
    : currents_(currents),
      program_(program),
      library_(currents, program),
      maps_(currents, program.layout),
      current_items_(currents.currents.size()) {}

Item* TaskPool::add(Item item) {
  item.group = group_;
  item.level = item.kind == StepKind::seeds ? 0 : 1;
  item.is_optional = adds_optional_ && item.kind == StepKind::currents;
  if (item.is_optional) item.level = INT32_MAX / 2;
  const auto depend_on = [&](const Call& call) {
    for (const auto& [operand, offset] : call.operands) {
      operand->stored = operand->stored || operand->group != group_;
      // A later pass may need a seed sooner than the amplitudes did.
      operand->group = std::min(operand->group, group_);
      item.level = std::max(item.level, operand->group == group_ ? operand->level + 1 : 1);
    }
  };
  std::ranges::for_each(item.calls, depend_on);
  depend_on(item.last);
  if (item.kind == StepKind::amplitudes) item.level = INT32_MAX;
  return &items_.emplace_back(std::move(item));
}

Item* TaskPool::add_seed(const Use& use, LegSet legs, unsigned states) {
  program_.counts.current_operations += use.operations + 4 * std::max(0, std::popcount(legs) - 1);
  return add({.legs = legs, .states = states, .size = static_cast<unsigned>(use.size), .last = {use.head}});
}

Item* TaskPool::momentum(LegSet legs) {
  return memoised(momenta_, legs, [&] { return add_seed(library_.momentum(), legs); });
}

Item* TaskPool::denominator(LegSet legs, int line) {
  return memoised(denominators_, {legs, line}, [&] { return add_seed(library_.denominator(line), legs); });
}

Item* TaskPool::strong_power(int power) {
  return memoised(strong_powers_, power, [&] { return add_seed(library_.strong_power(power), 0); });
}

Item* TaskPool::current(int id) {
  if (current_items_[id] != nullptr) return current_items_[id];
  const Current& source = currents_.currents[id];
  const auto states = static_cast<unsigned>(currents_.state_count(source.legs));
  if (source.terms.empty())
    return current_items_[id] = add_seed(library_.external(source), source.legs, states);

  Item item{.kind = StepKind::currents, .states = states, .size = static_cast<unsigned>(source.shape.size())};
  if (program_.layout.shares_calls) item.legs = source.legs;
  for (const Term& term : source.terms) {
    const Use& use = library_.term(term, source.sum_shape);
    Call& call = item.calls.emplace_back(
        Call{use.head, maps_.map(term.operands, false), {}, use.kind, static_cast<int>(use.operations)});
    for (const int operand : term.operands) call.operands.push_back({current(operand)});
    for (const std::size_t k : use.fixed) {
      call.operands.push_back({k < term.operands.size() ? momentum(currents_.currents[term.operands[k]].legs)
                                                        : strong_power(term.action.strong_power)});
    }
    program_.counts.current_operations += use.operations * states;
  }
  const Use& finish = library_.finish(source);
  item.last.head = finish.head;
  for (const int k : finish.fixed)
    item.last.operands.push_back({k == 0 ? momentum(source.legs) : denominator(source.legs, source.line)});
  program_.counts.current_operations += finish.operations * states;
  program_.sum_size = std::max(program_.sum_size, source.sum_shape.size());
  ++program_.counts.currents;
  return current_items_[id] = add(std::move(item));
}

Item* TaskPool::add_sum(Item item, Shape shape) {
  item.kind = StepKind::currents;
  item.size = shape.size();
  item.last.head = library_.finish({.spin = density_spin, .sum_shape = shape, .shape = shape}).head;
  program_.sum_size = std::max(program_.sum_size, shape.size());
  return add(std::move(item));
}

int TaskPool::add_result_cells(std::size_t count) {
  return static_cast<int>(std::exchange(program_.result_cells, program_.result_cells + count));
}

std::vector<std::vector<Item*>> TaskPool::by_group() {
  std::vector<std::vector<Item*>> groups(currents_.groups.size());
  for (Item& item : items_) groups[item.group].push_back(&item);
  return groups;
}

std::string to_text(const TaskPool& pool) {
  constexpr std::array kinds = {"seed", "current", "amplitude"};
  std::map<const Item*, std::size_t> numbers;
  std::string text;
  const auto add_call = [&](std::string_view verb, const Call& call) {
    text += fmt::format("  {} routine {}", verb, routine_of(call.head));
    for (const tasks::Operand& operand : call.operands) text += fmt::format(" t{}", numbers[operand.item]);
    text += call.spread ? ", shared\n" : "\n";
  };
  for (const Item& item : pool.items()) {
    const std::size_t number = numbers.emplace(&item, numbers.size()).first->second;
    text += fmt::format("t{}: {} in group {} with {} states{}\n", number,
                        kinds[static_cast<std::size_t>(item.kind)], item.group + 1, item.states,
                        item.result >= 0 ? fmt::format(", result {}", item.result) : "");
    for (const Call& call : item.calls) add_call("add", call);
    if (item.kind != StepKind::amplitudes) add_call("write", item.last);
  }
  return text;
}

}  // namespace feynjit
