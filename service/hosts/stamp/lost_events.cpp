#include "service/hosts/stamp/lost_events.h"

#include <algorithm>
#include <atomic>

#include "service/hosts/stamp/stamped_process.h"

namespace feynjit {

bool LostEvents::are_rare_after(std::span<const std::uint8_t> status) {
  constexpr std::uint64_t events_for_a_loss = 1000;
  const std::uint64_t lost = lost_ + std::ranges::count(status, FJ_EVENT_BAD_MOMENTA);
  // A batch that fails is not counted, so that the caller may mend it and go on.
  if (lost * events_for_a_loss > seen_ + status.size()) return false;
  static std::atomic_flag has_warned;
  if (lost > lost_ && !has_warned.test_and_set()) {
    report(
        "warning: an event is far off shell or out of balance, and gets the value 0; so do later ones, up to "
        "one in a thousand");
  }
  seen_ += status.size();
  lost_ = lost;
  return true;
}

}  // namespace feynjit
