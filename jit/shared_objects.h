// Sharing within one process, in front of the cache on disk.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace feynjit::jit {

/// Hands out one object per key for as long as anyone holds it. Different keys are built in parallel.
template <class T>
class SharedObjects {
 public:
  /// `build` returns a shared pointer. If it throws, the next caller tries again.
  template <class Build>
  std::shared_ptr<T> find_or_build(const std::string& key, const Build& build) {
    const std::shared_ptr<Slot> slot = slot_of(key);
    const std::scoped_lock lock(slot->building);
    if (!slot->object) slot->object = build();
    return {slot, slot->object.get()};
  }

 private:
  struct Slot {
    std::mutex building;
    std::shared_ptr<T> object;
  };

  std::shared_ptr<Slot> slot_of(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(slots_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Slot> slot = slots_[key].lock();
    if (!slot) slots_[key] = slot = std::make_shared<Slot>();
    return slot;
  }

  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Slot>> slots_;
};

}  // namespace feynjit::jit
