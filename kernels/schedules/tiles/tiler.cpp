#include "kernels/schedules/tiles/tiler.h"

#include <algorithm>

#include "ir/algebra/legs.h"
#include "ir/algebra/memo.h"

namespace feynjit::tiles {
namespace {

/// Bit k of the tile is bit `order[k]` of the task.
unsigned in_tile(unsigned bits, const std::vector<int>& order) {
  unsigned own = 0;
  for (std::size_t k = 0; k < order.size(); ++k) own |= (bits >> order[k] & 1U) << k;
  return own;
}

}  // namespace

int Move::entries() const {
  if (kind == Kind::amplitude) return static_cast<int>(std::bit_width<unsigned>(states));
  int count = first_operand_entry() + (kind == Kind::seed || kind == Kind::finish ? states : 0);
  for (const Operand& operand : operands) count += operand.fields();
  return count;
}

const Routine* routine_behind(const Move& move, const Program& program) {
  switch (move.kind) {
    case Move::Kind::term:
      return &program.terms[move.routine];
    case Move::Kind::product:
      return &program.products[move.routine];
    case Move::Kind::seed:
      return &program.seeds[move.routine];
    case Move::Kind::amplitude:
      return nullptr;
    default:
      return &program.finishes[move.routine];
  }
}

std::uint64_t operations_of(const Move& move, const Program& program) {
  const Routine* routine = routine_behind(move, program);
  return routine != nullptr ? routine->code.operations() * (move.kind == Move::Kind::seed ? 1 : move.states)
                            : 0;
}

Tiler::Tiler(const Program& program, const FieldGraph& graph)
    : graph_(graph), terms_(find_aliases(program.terms)), products_(find_aliases(program.products)) {}

int Tiler::signed_operand(const Move& move) const {
  const unsigned odd = (move.kind == Move::Kind::term ? terms_ : products_)[move.routine].odd_operands;
  std::pair best(INT32_MAX, -1);
  for (const int k : members(odd))
    best = std::min(best, {move.operands[k].fields() * move.operands[k].size, k});
  FJ_CHECK(best.second >= 0);
  return best.second;
}

// The number orders the calls in a way that does not depend on the legs.
Tiler::Choice Tiler::best_alias(const FieldTask& task, const FieldCall& call,
                                const std::vector<int>& order) const {
  constexpr int telling_operands = 8, routine_shift = 48;
  Choice best(UINT64_MAX, nullptr);
  for (const Alias& alias : (task.kind == StepKind::currents ? terms_ : products_)[call.routine].aliases) {
    std::uint64_t key = static_cast<std::uint64_t>(alias.routine) << routine_shift;
    for (std::size_t k = 0; k < call.operands.size(); ++k) {
      if (call.operands[k].bits != 0 && alias.places[k] < telling_operands)
        key |= std::uint64_t{in_tile(call.operands[k].bits, order)} << (6 * alias.places[k]);
    }
    if (key < best.first) best = {key, &alias};
  }
  return best;
}

// The bits that load the least, in the order that makes the sorted calls the least.
std::vector<int> Tiler::best_order(const FieldTask& task, unsigned free_bits, int count) const {
  std::vector<std::pair<int, unsigned>> subsets;
  for (unsigned subset = 0; subset <= free_bits; ++subset) {
    if ((subset & ~free_bits) != 0 || std::popcount(subset) != count) continue;
    int loads = 0;
    for (const FieldCall& call : task.calls) {
      for (const FieldOperand& operand : call.operands)
        loads += graph_.tasks[operand.task].size << std::popcount(operand.bits & subset);
    }
    subsets.emplace_back(loads, subset);
  }
  const int least = std::ranges::min(subsets).first;
  std::vector<int> best;
  std::vector<std::uint64_t> best_keys, keys;
  for (const auto& [loads, subset] : subsets) {
    std::vector<int> order;
    for (const int bit : members(subset)) order.push_back(bit);
    for (bool has_more = loads == least; has_more; has_more = std::ranges::next_permutation(order).found) {
      keys = {0};
      for (const FieldCall& call : task.calls) keys.push_back(best_alias(task, call, order).first);
      std::ranges::sort(keys);
      if (best_keys.empty() || keys < best_keys) std::tie(best, best_keys) = std::tie(order, keys);
    }
  }
  return best;
}

Tiling::Use Tiler::use(const FieldTask& task, const FieldCall& call, const std::vector<int>& order) {
  using Kind = Move::Kind;
  Move move{.routine = call.routine, .states = 1 << order.size(), .sums = task.sums};
  const Alias* alias = nullptr;
  if (&call != &task.last) {
    alias = best_alias(task, call, order).second;
    move.kind = task.kind == StepKind::currents ? Kind::term : Kind::product;
    move.routine = alias->routine;
  } else if (task.kind == StepKind::seeds) {
    move = {.kind = Kind::seed, .routine = call.routine, .states = task.states, .size = task.size};
  } else {
    const Kind of_current = task.result >= 0 ? Kind::result : Kind::finish;
    move.kind = task.kind == StepKind::amplitudes ? Kind::amplitude : of_current;
    move.size = task.size;
  }
  move.operands.resize(call.operands.size());
  for (std::size_t k = 0; k < call.operands.size(); ++k) {
    const FieldOperand& operand = call.operands[k];
    move.operands[alias != nullptr ? alias->places[k] : k] = {in_tile(operand.bits, order),
                                                              graph_.tasks[operand.task].size, operand.span};
  }
  return {moves_.intern(std::move(move)), &call, alias};
}

const Tiling& Tiler::tiling(int task, unsigned free_bits, int count) {
  count = std::min(count, std::popcount(free_bits));
  return memoised(tilings_, {task, count == 0 ? 0 : free_bits, count}, [&] {
    const FieldTask& source = graph_.tasks[task];
    const std::vector<int> order = best_order(source, free_bits, count);
    Tiling made;
    for (const int bit : order) made.weights.push_back(source.bits[bit]);
    for (const FieldCall& call : source.calls) made.uses.push_back(use(source, call, order));
    std::ranges::stable_sort(made.uses, {}, &Tiling::Use::move);
    made.uses.push_back(use(source, source.last, order));
    std::vector<int> moves;
    for (const Tiling::Use& one : made.uses) moves.push_back(one.move);
    made.recipe = recipes_.intern(std::move(moves));
    return made;
  });
}

}  // namespace feynjit::tiles
