#include "service/server/handle.h"

#include <algorithm>

namespace feynjit::server {

Handle::Handle(std::shared_ptr<const Card> loaded, const Options& chosen, Parameters parameters,
               Kernels& kernels, Workshop& workshop)
    : card(std::move(loaded)),
      options(chosen),
      kernels_(kernels),
      workshop_(workshop),
      parameters_(std::make_shared<const Parameters>(std::move(parameters))) {
  const Process process(card->process, options);
  const std::vector<SubprocessInfo>& all = process.subprocesses();
  const auto largest = std::ranges::max_element(all, {}, &SubprocessInfo::diagrams) - all.begin();
  static_cast<void>(
      workshop.bytes_for(process, largest, process.options().diagrams_per_group.value_or(0), false));
}

Recipe Handle::recipe_under_lock(std::size_t subprocess, Kind kind) {
  Entry& entry = entries_[subprocess];
  if (!entry.schedule) entry.schedule = Process(card->process, options).schedule(subprocess);
  return {card,        options,
          subprocess,  *entry.schedule,
          parameters_, kind.detail != Detail::value ? entry.numbering : nullptr,
          kind};
}

Recipe Handle::recipe(std::size_t subprocess) {
  const std::lock_guard lock(mutex_);
  return recipe_under_lock(subprocess, {Detail::diagrams});
}

Use Handle::use(std::size_t subprocess, Kind kind) {
  std::unique_lock lock(mutex_);
  Slots& slots = entries_[subprocess].slots;
  if (!slots.contains(kind)) slots.emplace(kind, kernels_.shared_slot(recipe_under_lock(subprocess, kind)));
  const std::shared_ptr<Slot> slot = slots[kind];
  SharedParameters parameters = slot->is_shared ? nullptr : parameters_;
  lock.unlock();
  return {kernels_.open(*slot), {std::move(parameters)}};
}

Errand Handle::errand(std::size_t subprocess, bool lists_diagrams) {
  const Recipe present = recipe(subprocess);
  Reservation memory = workshop_.reserve(
      workshop_.bytes_for(card->process, subprocess, present.schedule.diagrams_per_group, lists_diagrams));
  present.check_unrolled_size();
  return {std::move(memory), present.make_process()};
}

SharedParameters Handle::parameters() {
  const std::lock_guard lock(mutex_);
  return parameters_;
}

void Handle::change_parameters(const std::function<void(Parameters&)>& change) {
  const std::lock_guard changing(changing_);
  auto next = std::make_shared<Parameters>(*parameters());
  change(*next);
  const std::lock_guard lock(mutex_);
  for (auto& [subprocess, entry] : entries_) {
    for (auto& [kind, slot] : entry.slots) {
      if (slot->is_shared) slot = kernels_.own_slot(slot->recipe);
    }
  }
  parameters_ = std::move(next);
}

void Handle::set_numbering(std::size_t subprocess, Numbering numbering) {
  const std::lock_guard changing(changing_);
  {
    const std::lock_guard permit(workshop_.compiling);
    errand(subprocess, true).process.set_numbering(subprocess, numbering);
  }
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[subprocess];
  entry.numbering = std::make_shared<const Numbering>(std::move(numbering));
  std::erase_if(entry.slots, [](const auto& slot) { return slot.first.detail != Detail::value; });
}

void Handle::set_schedule(std::size_t subprocess, const Schedule& schedule) {
  const std::lock_guard changing(changing_);
  std::unique_lock lock(mutex_);
  if (recipe_under_lock(subprocess, {}).schedule == schedule) return;
  Entry& entry = entries_[subprocess];
  Slots next = entry.slots;
  std::erase_if(next, [this](const auto& slot) { return !kernels_.is_compiled(*slot.second); });
  if (next.empty()) next[{}] = nullptr;
  for (auto& [kind, slot] : next) {
    Recipe recipe = recipe_under_lock(subprocess, kind);
    recipe.schedule = schedule;
    slot = kernels_.shared_slot(std::move(recipe));
  }
  lock.unlock();
  for (const auto& [kind, slot] : next) kernels_.open(*slot)->compile({});
  lock.lock();
  entry.schedule = schedule;
  entry.slots.swap(next);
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
