#include "ir/passes/place_tasks.h"

#include <algorithm>
#include <unordered_map>

#include "ir/passes/arena.h"

namespace feynjit {
namespace {

using tasks::Call;
using tasks::Item;

unsigned routine(const Call& call) { return routine_of(call.head); }

/// Within a level, tasks that call the same routines become neighbours, so that workers diverge least.
void sort_by_level(std::vector<Item*>& items) {
  for (Item* item : items) std::ranges::stable_sort(item->calls, {}, routine);
  const auto step = [](const Item* item) {
    return std::pair(item->level, item->kind == StepKind::seeds ? 0 : ~item->states);
  };
  std::ranges::stable_sort(items, [&](const Item* a, const Item* b) {
    if (step(a) != step(b)) return step(a) < step(b);
    // Currents share calls only with those of the same legs.
    if (a->kind == StepKind::currents && a->legs != b->legs) return a->legs < b->legs;
    if (routine(a->last) != routine(b->last)) return routine(a->last) < routine(b->last);
    return std::ranges::lexicographical_compare(a->calls, b->calls, {}, routine, routine);
  });
}

/// Lets each task follow those with which it shares the most cells, so that it finds them in the cache.
void sort_by_sharing(std::span<Item*> items) {
  // What very many read stays in the cache anyway. The pull of a task fades as others follow it.
  constexpr std::size_t most_readers = 64;
  constexpr double growth = 1.05, too_large = 1e100;
  std::unordered_map<const Item*, std::vector<std::size_t>> readers;
  const auto for_each_operand = [](const Item* item, const auto& visit) {
    for (const Call& call : item->calls) {
      for (const tasks::Operand& operand : call.operands) {
        if (operand.offset == 0) visit(operand.item);
      }
    }
  };
  for (std::size_t k = 0; k < items.size(); ++k)
    for_each_operand(items[k], [&](const Item* read) { readers[read].push_back(k); });
  std::vector<double> pull(items.size());
  std::unordered_map<const Item*, double> last_read;
  std::vector<Item*> sorted;
  for (double weight = 1; sorted.size() < items.size(); weight *= growth) {
    const auto next = std::ranges::max_element(pull);
    *next = -HUGE_VAL;
    for_each_operand(sorted.emplace_back(items[next - pull.begin()]), [&](const Item* read) {
      if (readers[read].size() > most_readers) return;
      const double gain = (weight - std::exchange(last_read[read], weight)) * read->states * read->size;
      for (const std::size_t reader : readers[read]) pull[reader] += gain;
    });
    if (weight < too_large) continue;
    for (double& value : pull) value /= weight;
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): the order has no effect
    for (auto& [read, value] : last_read) value /= weight;
    weight = 1;
  }
  std::ranges::copy(sorted, items.begin());
}

void write_words(const std::vector<unsigned>& words, std::vector<Quad>& quads) {
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (k % 4 == 0) quads.emplace_back();
    quads.back().word[k % 4] = words[k];
  }
}

void write_call(const Call& call, std::vector<Quad>& quads) {
  tasks::Spread* const spread = call.spread.get();
  const auto targets =
      static_cast<unsigned>(spread != nullptr ? spread->added.size() + spread->subtracted.size() : 0);
  if (spread != nullptr && ++spread->placed < targets) return;
  std::vector<unsigned> words = {call.head, call.map};
  for (const auto& [item, offset] : call.operands) words.push_back(item->address + offset);
  write_words(words, quads);
  if (spread == nullptr) return;
  words = {static_cast<unsigned>(spread->added.size()), targets};
  for (const auto* list : {&spread->added, &spread->subtracted}) {
    for (const Item* target : *list) words.push_back(target->address);
  }
  write_words(words, quads);
}

void write_group(const std::vector<Item*>& items, Program& program) {
  std::vector<Step>& steps = program.steps;
  program.group_starts.push_back(static_cast<unsigned>(steps.size()));
  const Item* previous = nullptr;
  for (Item* item : items) {
    item->task = static_cast<unsigned>(program.tasks.size());
    const unsigned states = item->kind == StepKind::seeds ? 1 : item->states;
    const bool same_level = previous != nullptr && previous->level == item->level;
    if (!same_level || steps.back().states != states) {
      if (same_level) steps.back().ends_level = 0;
      steps.push_back({item->kind, static_cast<unsigned>(program.tasks.size()), 0, states, 1});
    }
    ++steps.back().tasks;
    Task task{.out = item->address,
              .first_quad = static_cast<unsigned>(program.calls.size()),
              .head = item->last.head,
              .legs = item->legs};
    for (const Call& call : item->calls) write_call(call, program.calls);
    task.end_quad = static_cast<unsigned>(program.calls.size());
    for (std::size_t k = 0; k < item->last.operands.size(); ++k)
      task.fixed[k] = item->last.operands[k].item->address;
    program.tasks.push_back(task);
    previous = item;
  }
}

}  // namespace

void place_tasks(TaskPool& pool, std::uint64_t denominator) {
  Program& program = pool.program();
  const Layout& layout = program.layout;
  std::vector<std::vector<Item*>> groups = pool.by_group();
  Arena stored(layout);
  if (program.result_cells > 0) stored.allocate(program.result_cells, 1);
  for (std::vector<Item*>& items : groups) {
    sort_by_level(items);
    if (program.amplitudes.states >= layout.states_in_lockstep &&
        (groups.size() == 1 || layout.products_last)) {
      sort_by_sharing({std::ranges::find(items, StepKind::amplitudes, &Item::kind), items.end()});
    }
    Arena local(layout);
    for (Item* item : items) {
      if (item->result >= 0) item->address = item->result | stored_bit;
      if (item->kind == StepKind::amplitudes || item->result >= 0) continue;
      item->address = item->stored ? stored.allocate(item->states, item->size) | stored_bit
                                   : local.allocate(item->states, item->size);
      program.counts.stored_currents += item->stored && item->kind == StepKind::currents ? 1 : 0;
    }
    program.local_cells = std::max(program.local_cells, local.cells());
    write_group(items, program);
  }
  program.group_starts.push_back(static_cast<unsigned>(program.steps.size()));
  program.stored_cells = stored.cells();
  // A kernel may fetch the next call before it knows that there is one.
  program.calls.emplace_back();

  const Number& common = pool.currents().common_factor;
  program.maps = pool.maps().take_entries();
  program.normalisation = pool.library().normalisation(
      common * common.conjugate() * program.colour.factor *
      Number::ratio(pool.currents().multiplicity, static_cast<std::int64_t>(denominator)));
  std::move(pool.library()).move_to(program);
}

}  // namespace feynjit
