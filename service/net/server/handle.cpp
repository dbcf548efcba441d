#include "service/net/server/handle.h"

#include <algorithm>

#include "service/engine/widths/widths.h"
#include "service/net/http/refusal.h"

namespace feynjit::server {
namespace {

/// Once for the handle, rather than in each of its kernels.
SharedParameters with_widths(Parameters parameters, const Card& card, const Options& options) {
  parameters.reopen_widths();
  Widths(card.process.widths(), options).fill_needed(parameters);
  return std::make_shared<const Parameters>(std::move(parameters));
}

}  // namespace

Handle::Handle(std::shared_ptr<const Card> loaded, const Options& chosen, Parameters parameters,
               Kernels& kernels, Workshop& workshop)
    : card(std::move(loaded)),
      options(chosen),
      kernels_(kernels),
      workshop_(workshop),
      parameters_(with_widths(std::move(parameters), *card, options)) {
  const Process process(card->process, options);
  const std::vector<SubprocessInfo>& all = process.subprocesses();
  const auto largest = std::ranges::max_element(all, {}, &SubprocessInfo::diagrams) - all.begin();
  static_cast<void>(
      workshop.bytes_for(process, largest, process.options().diagrams_per_group.value_or(0), false));
}

Recipe Handle::recipe_under_lock(std::size_t subprocess, Needs needs) {
  Entry& entry = entries_[subprocess];
  if (!entry.schedule) entry.schedule = Process(card->process, options).schedule(subprocess);
  return {card,        options,
          subprocess,  *entry.schedule,
          parameters_, needs.is_numbered() ? entry.numbering : nullptr,
          needs};
}

void Handle::check_under_lock(Asker& asker) const {
  if (asker.wanted_revision.value_or(revision_) != revision_) {
    throw http::Refusal(
        http::faults::changed,
        "this process has changed: it is at revision {}, and not {}; load one of your own, or "
        "list the processes again to use it as it is now",
        revision_, *asker.wanted_revision);
  }
  asker.revision = revision_;
}

void Handle::revise_under_lock(Asker& asker) {
  asker.revision = ++revision_;
  if (asker.wanted_revision) asker.wanted_revision = revision_;
}

void Handle::check_revision(Asker& asker) {
  const std::lock_guard lock(mutex_);
  check_under_lock(asker);
}

Recipe Handle::recipe(std::size_t subprocess, Asker& asker) {
  const std::lock_guard lock(mutex_);
  check_under_lock(asker);
  return recipe_under_lock(subprocess, {.helicities = true});
}

Use Handle::use(std::size_t subprocess, Needs needs, Asker& asker) {
  std::unique_lock lock(mutex_);
  check_under_lock(asker);
  Slots& slots = entries_[subprocess].slots;
  if (!slots.contains(needs))
    slots.emplace(needs, kernels_.shared_slot(recipe_under_lock(subprocess, needs)));
  const std::shared_ptr<Slot> slot = slots[needs];
  const SharedParameters parameters = parameters_;
  lock.unlock();
  return {kernels_.open(*slot), {slot->is_shared ? nullptr : parameters, asker.check_presence}, parameters};
}

Errand Handle::errand(const Recipe& recipe, bool lists_diagrams) {
  Reservation memory = workshop_.reserve(workshop_.bytes_for(
      card->process, recipe.subprocess, recipe.schedule.diagrams_per_group, lists_diagrams));
  recipe.check_unrolled_size();
  return {std::move(memory), recipe.make_process()};
}

SharedParameters Handle::parameters(Asker& asker) {
  const std::lock_guard lock(mutex_);
  check_under_lock(asker);
  return parameters_;
}

void Handle::change_parameters(const std::function<void(Parameters&)>& change, Asker& asker) {
  const auto changing = lock_while_present(changing_, asker.check_presence);
  Parameters changed = *parameters(asker);
  change(changed);
  SharedParameters next = with_widths(std::move(changed), *card, options);
  const std::lock_guard lock(mutex_);
  for (auto& [subprocess, entry] : entries_) {
    for (auto& [needs, slot] : entry.slots) {
      if (slot->is_shared) slot = kernels_.own_slot(slot->recipe);
    }
  }
  parameters_ = std::move(next);
  revise_under_lock(asker);
}

void Handle::set_numbering(std::size_t subprocess, Numbering numbering, Asker& asker) {
  const auto changing = lock_while_present(changing_, asker.check_presence);
  {
    const auto permit = workshop_.compiling.enter(asker.check_presence);
    errand(recipe(subprocess, asker), true).process.set_numbering(subprocess, numbering);
  }
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[subprocess];
  entry.numbering = std::make_shared<const Numbering>(std::move(numbering));
  std::erase_if(entry.slots, [](const auto& slot) { return slot.first.helicities; });
  revise_under_lock(asker);
}

void Handle::set_schedule(std::size_t subprocess, const Schedule& schedule, Asker& asker) {
  const auto changing = lock_while_present(changing_, asker.check_presence);
  std::unique_lock lock(mutex_);
  check_under_lock(asker);
  if (recipe_under_lock(subprocess, {}).schedule == schedule) return;
  Entry& entry = entries_[subprocess];
  Slots next = entry.slots;
  std::erase_if(next, [this](const auto& slot) { return !kernels_.is_compiled(*slot.second); });
  if (next.empty()) next[{}] = nullptr;
  for (auto& [needs, slot] : next) {
    Recipe recipe = recipe_under_lock(subprocess, needs);
    recipe.schedule = schedule;
    slot = kernels_.shared_slot(std::move(recipe));
  }
  lock.unlock();
  for (const auto& [needs, slot] : next) kernels_.open(*slot)->compile({nullptr, asker.check_presence});
  lock.lock();
  entry.schedule = schedule;
  entry.slots.swap(next);
  revise_under_lock(asker);
  lock.unlock();
}

std::shared_ptr<TuningRecord> Handle::tuning(std::size_t subprocess) {
  const std::lock_guard lock(mutex_);
  return entries_[subprocess].tuning;
}

void Handle::set_tuning(std::size_t subprocess, std::shared_ptr<TuningRecord> record) {
  const std::lock_guard lock(mutex_);
  entries_[subprocess].tuning = std::move(record);
}

}  // namespace feynjit::server
