// On whose behalf work is done: whether they still wait for it, and which state of a handle they mean.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

namespace feynjit::server {

/// Called before slow work, and now and then during a wait. It throws if the client has left.
using CheckPresence = std::function<void()>;

constexpr std::chrono::milliseconds between_checks(200);

[[nodiscard]] inline std::unique_lock<std::timed_mutex> lock_while_present(std::timed_mutex& mutex,
                                                                           const CheckPresence& check) {
  std::unique_lock lock(mutex, std::defer_lock);
  while (!lock.try_lock_until(std::chrono::system_clock::now() + between_checks)) check();
  return lock;
}

struct Asker {
  CheckPresence check_presence = [] {};
  /// A handle refuses if it has another revision. The asker's own changes move this along.
  std::optional<std::uint64_t> wanted_revision;
  /// Of what the handle has last given it.
  std::uint64_t revision = 0;
};

}  // namespace feynjit::server
