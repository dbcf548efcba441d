#include "ir/passes/share_calls.h"

#include <algorithm>
#include <set>

namespace feynjit {
namespace {

using tasks::Call;
using tasks::Item;

using Callers = std::vector<std::pair<Item*, Call*>>;

/// A target is summed in its own place, and is not complete before all the others have run.
std::vector<Item*> possible_targets(const std::vector<Item*>& items, const RoutineLibrary& library) {
  std::set<const Item*> read_by_terms;
  for (const Item* item : items) {
    for (const Call& call : item->calls) {
      if (item->kind != StepKind::currents || call.kind == 0) continue;
      for (const tasks::Operand& operand : call.operands) read_by_terms.insert(operand.item);
    }
  }
  std::vector<Item*> targets;
  for (Item* item : items) {
    const bool is_plain_sum = item->kind == StepKind::currents && !item->is_optional &&
                              library.copies_sums(item->last.head) && !read_by_terms.contains(item);
    // An amplitude with one state is summed in registers.
    if (is_plain_sum || (item->kind == StepKind::amplitudes && item->states > 1)) targets.push_back(item);
  }
  return targets;
}

std::vector<Callers> equal_calls(const std::vector<Item*>& items) {
  Interner<std::vector<std::uintptr_t>> numbers;
  std::vector<Callers> lists;
  for (Item* item : items) {
    for (Call& call : item->calls) {
      if (call.kind == 0) continue;
      std::vector<std::uintptr_t> key = {static_cast<std::uintptr_t>(std::abs(call.kind))};
      for (const auto& [operand, offset] : call.operands)
        key.push_back(std::bit_cast<std::uintptr_t>(operand));
      const std::size_t number = numbers.intern(std::move(key));
      lists.resize(std::max(lists.size(), number + 1));
      lists[number].emplace_back(item, &call);
    }
  }
  return lists;
}

void share(const Callers& callers, TaskPool& pool) {
  // Finding the targets takes about as long as this many operations.
  constexpr std::int64_t least_saving = 100;
  const auto [first_item, first_call] = callers.front();
  Program& program = pool.program();
  const bool is_product = first_item->kind == StepKind::amplitudes;
  const int size = is_product ? program.amplitudes.sums : static_cast<int>(first_item->size);
  const std::int64_t count = std::ssize(callers), states = first_item->states;
  const std::int64_t saving = states * ((count - 1) * first_call->operations - count * size);
  if (saving < least_saving) return;
  (is_product ? program.counts.amplitude_operations : program.counts.current_operations) -=
      saving * (is_product ? program.amplitudes.slices : 1);
  const auto [head, kind] = pool.library().spreading(first_call->head, first_call->kind, is_product, size);
  const auto spread = std::make_shared<tasks::Spread>();
  for (const auto& [item, call] : callers) {
    (call->kind == kind ? spread->added : spread->subtracted).push_back(item);
    call->head = head;
    call->spread = spread;
  }
}

/// The currents that share calls get one level, and their readers follow it.
void level_targets(const std::vector<Item*>& items) {
  const auto shares = [](const Item* item) {
    return item->kind == StepKind::currents &&
           std::ranges::any_of(item->calls, [](const Call& call) { return call.spread != nullptr; });
  };
  int level = 0;
  for (const Item* item : items) level = shares(item) ? std::max(level, item->level) : level;
  for (Item* item : items) {
    if (shares(item)) item->level = level;
    for (const Call& call : item->calls) {
      for (const auto& [operand, offset] : call.operands) {
        if (operand->group == item->group) item->level = std::max(item->level, operand->level + 1);
      }
    }
  }
}

}  // namespace

void share_calls(TaskPool& pool) {
  for (const std::vector<Item*>& items : pool.by_group()) {
    for (const Callers& callers : equal_calls(possible_targets(items, pool.library()))) share(callers, pool);
    level_targets(items);
  }
}

}  // namespace feynjit
