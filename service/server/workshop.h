// Bounds on the slow and large things that clients can ask for.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "service/core/process.h"
#include "service/http/budget.h"

namespace feynjit::server {

/// Lets a few threads work at once, and a few more wait.
class Turnstile {
 public:
  explicit Turnstile(const char* work) : work_(work) {}

  /// Both are for std::lock_guard. A full queue gives a Refusal.
  void lock();
  void unlock();

 private:
  const char* work_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::size_t working_ = 0, waiting_ = 0;
};

using Reservation = std::unique_ptr<http::Budget::Share>;

class Workshop {
 public:
  explicit Workshop(std::size_t bytes) : memory_(bytes), largest_(bytes / 3) {}

  /// What work on a subprocess will need. Throws a Refusal if that is more than any one may have.
  [[nodiscard]] std::size_t bytes_for(const Process& process, std::size_t subprocess,
                                      std::uint64_t diagrams_per_group, bool lists_diagrams) const;
  /// Drops what is idle to make room. Throws a Refusal if that is not enough.
  Reservation reserve(std::size_t bytes);
  [[nodiscard]] std::size_t reserved() const { return memory_.used(); }

  /// Frees something that is idle. Returns false if there was nothing.
  std::function<bool()> drop_idle;
  /// Two, so that long compilations keep nobody from loading what is warm.
  Turnstile loading{"load a card"}, compiling{"compile"};

 private:
  http::Budget memory_;
  std::size_t largest_;
};

}  // namespace feynjit::server
