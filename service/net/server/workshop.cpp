#include "service/net/server/workshop.h"

#include "service/net/http/refusal.h"

namespace feynjit::server {

Turnstile::Permit Turnstile::enter(const CheckPresence& check_presence) {
  constexpr std::size_t most_working = 8, most_waiting = 128;
  std::unique_lock lock(mutex_);
  if (waiting_.size() == most_waiting)
    throw http::Refusal(http::faults::busy, "{} requests are waiting to {}; try again", most_waiting, work_);
  const auto place = waiting_.insert(waiting_.end(), &check_presence);
  const auto leave_the_line = [&] {
    waiting_.erase(place);
    has_moved_.notify_all();
  };
  const auto is_next = [&] { return place == waiting_.begin() && working_ < most_working; };
  try {
    while (!has_moved_.wait_for(lock, between_checks, is_next)) {
      // A check may wait for the network, and must not hold up the line.
      lock.unlock();
      check_presence();
      lock.lock();
    }
  } catch (...) {
    if (!lock.owns_lock()) lock.lock();
    leave_the_line();
    throw;
  }
  leave_the_line();
  ++working_;
  lock.unlock();
  Permit permit(this);
  check_presence();
  return permit;
}

void Turnstile::Leave::operator()(Turnstile* turnstile) const {
  const std::lock_guard lock(turnstile->mutex_);
  --turnstile->working_;
  turnstile->has_moved_.notify_all();
}

std::size_t Turnstile::waiting() {
  const std::lock_guard lock(mutex_);
  return waiting_.size();
}

std::size_t Workshop::bytes_for(const Process& process, std::size_t subprocess,
                                std::uint64_t diagrams_per_group, bool lists_diagrams) const {
  // The first is for the code, the threads and the merged batches that any kernel has.
  constexpr double bytes_of_a_kernel = 16 << 20, bytes_of_a_listed_diagram = 2 << 10;
  const double planned = process.estimate_bytes(subprocess, diagrams_per_group);
  const SubprocessInfo& info = process.subprocesses()[subprocess];
  const double bytes = bytes_of_a_kernel + planned +
                       (lists_diagrams ? bytes_of_a_listed_diagram * static_cast<double>(info.diagrams) : 0);
  if (bytes <= static_cast<double>(largest_)) return static_cast<std::size_t>(bytes);
  throw http::Refusal(http::faults::process_too_large,
                      "{} is too large for this server: its {} diagrams would need some {:.0f} MiB, and one "
                      "kernel may have {}; take fewer legs or more diagrams per group, or raise --max-memory",
                      info.name, info.diagrams, bytes / 0x1p20, largest_ >> 20U);
}

Reservation Workshop::reserve(std::size_t bytes) {
  auto share = std::make_unique<http::Budget::Share>(memory_);
  while (!share->try_to_grow(bytes)) {
    if (!drop_idle())
      throw http::Refusal(http::faults::full, "the memory for cards and kernels is in use; try again");
  }
  return share;
}

}  // namespace feynjit::server
