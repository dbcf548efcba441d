#include <future>

#include "service/net/server/context.h"
#include "tests/support/testing.h"

namespace feynjit::server {
namespace {

/// A client that is there for so many checks.
CheckPresence leaving_after(int checks) {
  return [left = std::make_shared<int>(checks)] {
    if ((*left)-- <= 0) throw std::runtime_error("gone");
  };
}

TEST_CASE("a client that leaves the line frees its place, and the next gets the permit") {
  Turnstile turnstile("work");
  std::vector<Turnstile::Permit> working(8);
  for (Turnstile::Permit& permit : working) permit = turnstile.enter([] {});
  auto staying = std::async(std::launch::async, [&] { return turnstile.enter([] {}) != nullptr; });
  CHECK_THROWS_WITH(static_cast<void>(turnstile.enter(leaving_after(1))), "gone");
  working.pop_back();
  CHECK(staying.get());
  CHECK(turnstile.waiting() == 0);

  CHECK_THROWS_WITH(static_cast<void>(turnstile.enter(leaving_after(0))), "gone");
  CHECK(turnstile.enter(leaving_after(1)) != nullptr);
}

TEST_CASE("a client that leaves while it waits for another's work gives up") {
  std::timed_mutex mutex;
  const std::lock_guard other(mutex);
  auto waiting =
      std::async(std::launch::async, [&] { static_cast<void>(lock_while_present(mutex, leaving_after(0))); });
  CHECK_THROWS_WITH(waiting.get(), "gone");
}

TEST_CASE("a client that leaves during its load gets no handle, and holds no memory") {
  const Settings settings;
  const Options options{.backend = Backend::interpreter};
  Context context(settings, {}, options, 128 << 20);
  CHECK_THROWS_WITH(
      context.load(
          context.cards.parse("generate g g > t t~"), options, [](Parameters&) {}, false, leaving_after(1)),
      "gone");
  CHECK(context.registry.all().empty());
  CHECK(context.workshop.reserved() == 0);
}

}  // namespace
}  // namespace feynjit::server
