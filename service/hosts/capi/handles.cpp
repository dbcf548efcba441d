#include "service/hosts/capi/handles.h"

#include <array>
#include <atomic>

namespace feynjit::capi {
namespace {

static_assert(sizeof(std::uintptr_t) == 8);
constexpr std::uintptr_t most_slots = 1 << 20;

/// On a cache line of its own, so that threads with different handles don't slow each other.
struct alignas(128) Slot {
  std::mutex mutex;
  std::uintptr_t generation = 0;
  std::unique_ptr<Session> session;
};

/// Slots are never freed. So finding one needs no lock, and a host may close handles while it exits.
std::array<std::atomic<Slot*>, most_slots> slots;

class SlotNumbers {
 public:
  std::uintptr_t take() {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) {
      if (used_ == most_slots) throw SystemError("{} handles are open; close some", used_);
      slots[used_] = new Slot;
      return used_++;
    }
    const std::uintptr_t number = free_.back();
    free_.pop_back();
    return number;
  }

  void give_back(std::uintptr_t number) {
    const std::lock_guard lock(mutex_);
    free_.push_back(number);
  }

 private:
  std::mutex mutex_;
  std::uintptr_t used_ = 0;
  std::vector<std::uintptr_t> free_;
};

SlotNumbers& slot_numbers() {
  static auto* const numbers = new SlotNumbers;
  return *numbers;
}

std::uintptr_t slot_of(fj_process* handle) { return reinterpret_cast<std::uintptr_t>(handle) % most_slots; }

}  // namespace

fj_process* open_handle(std::unique_ptr<Session> session) {
  const std::uintptr_t number = slot_numbers().take();
  Slot& slot = *slots[number];
  const std::lock_guard lock(slot.mutex);
  slot.session = std::move(session);
  return reinterpret_cast<fj_process*>(++slot.generation * most_slots + number);
}

Turn take_turn(fj_process* handle) {
  if (Slot* slot = slots[slot_of(required(handle, "the handle"))]) {
    std::unique_lock lock(slot->mutex);
    if (slot->session && slot->generation == reinterpret_cast<std::uintptr_t>(handle) / most_slots)
      return {std::move(lock), slot->session};
  }
  throw UserError({}, "the handle is closed, or was never made");
}

}  // namespace feynjit::capi

using namespace feynjit::capi;

fj_status fj_create(fj_process** process) {
  return guarded([&] {
    *required(process, "the place for the handle") = nullptr;
    *process = open_handle(std::make_unique<Session>());
  });
}

fj_status fj_close(fj_process* process) {
  return guarded([&] {
    if (process == nullptr) return;
    take_turn(process).session.reset();
    slot_numbers().give_back(slot_of(process));
  });
}
