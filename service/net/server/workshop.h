// Bounds on the slow and large things that clients can ask for.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "service/engine/process.h"
#include "service/net/http/budget.h"
#include "service/net/server/asker.h"

namespace feynjit::server {

/// Lets a few threads work at once, and a few more wait in line.
class Turnstile {
  struct Leave {
    void operator()(Turnstile* turnstile) const;
  };

 public:
  using Permit = std::unique_ptr<Turnstile, Leave>;

  explicit Turnstile(const char* work) : work_(work) {}

  /// A full queue gives a Refusal. One whose client has left gives up its place, and gets no permit.
  [[nodiscard]] Permit enter(const CheckPresence& check_presence);
  [[nodiscard]] std::size_t waiting();

 private:
  const char* work_;
  std::mutex mutex_;
  std::condition_variable has_moved_;
  std::list<const CheckPresence*> waiting_;
  std::size_t working_ = 0;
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
