#include "service/net/server/merger.h"

#include <future>
#include <thread>

#include "ir/support/error.h"
#include "tests/support/testing.h"

namespace feynjit::server {
namespace {

/// Events of one leg, whose energies count up.
struct Request {
  Request(std::size_t count, double first, std::int32_t first_number = 1)
      : momenta(4 * count), values(count) {
    for (std::size_t event = 0; event < count; ++event)
      momenta[4 * event] = first + static_cast<double>(event);
    batch = {count,
             first_number,
             {protocol::inputs_of({.momenta = momenta.data()}, {.legs = 1})[0]},
             {protocol::outputs_of({.values = values.data()}, {})[0]}};
  }

  [[nodiscard]] bool is_answered() const {
    for (std::size_t event = 0; event < values.size(); ++event) {
      if (values[event] != momenta[4 * event] + batch.first_number) return false;
    }
    return true;
  }

  std::vector<double> momenta, values;
  protocol::Batch batch;
};

/// It fails at a negative energy.
void add_first_number(const std::shared_ptr<const Parameters>& /*parameters*/, const Events& events,
                      const Results& results) {
  std::this_thread::sleep_for(std::chrono::microseconds(200));
  for (std::size_t event = 0; event < events.count; ++event) {
    if (events.momenta[4 * event] < 0) throw SystemError("the card has failed");
    results.values[event] = events.momenta[4 * event] + events.first_number;
  }
}

TEST_CASE("many clients each get their own results, whether or not a turn waits for them") {
  for (const bool gathers : {false, true}) {
    Metrics metrics;
    Merger merger(add_first_number, 64, gathers, metrics);
    std::vector<std::future<bool>> clients;
    for (int client = 0; client < 16; ++client) {
      clients.push_back(std::async(std::launch::async, [&merger, client] {
        bool is_right = true;
        for (int round = 0; round < 50; ++round) {
          const Request request(client == 0 ? 5000 : client, 1e6 * client + 1e4 * round, client % 2);
          merger.evaluate(request.batch, nullptr, [] {});
          is_right = is_right && request.is_answered();
        }
        return is_right;
      }));
    }
    for (std::future<bool>& client : clients) CHECK(client.get());
    CHECK(metrics.events == 50 * (5000 + 15 * 16 / 2));
    CHECK(metrics.merged_requests > 0);
  }
}

TEST_CASE("a request ends when its turn fails or its client leaves, and the next is served") {
  Metrics metrics;
  Merger merger(add_first_number, 64, true, metrics);
  const Request large(1000, 0), failing(3, -1), small(3, 0);
  testing::expect_system_error(
      [&] { merger.evaluate(large.batch, nullptr, [] { throw SystemError("gone"); }); }, "gone");
  CHECK(metrics.events == 64);
  testing::expect_system_error([&] { merger.evaluate(failing.batch, nullptr, [] {}); },
                               "the card has failed");
  merger.evaluate(small.batch, nullptr, [] {});
  CHECK(small.is_answered());
}

}  // namespace
}  // namespace feynjit::server
