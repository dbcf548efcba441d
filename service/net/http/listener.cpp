#include "service/net/http/listener.h"

#include <array>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include <poll.h>
#include <sys/socket.h>

#include <spdlog/spdlog.h>

namespace feynjit::http {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr Seconds idle_time = 60s;
/// A connection that has kept the server waiting this long gives its place to a new one, if none is free.
constexpr Seconds time_to_lose_a_place = 1s;

class Listener {
 public:
  Listener(int stop, Service& service, const ListenerLimits& limits)
      : stop_(stop), service_(service), limits_(limits) {}

  void take(Descriptor socket) {
    if (!make_room()) {
      Connection connection(std::move(socket), Seconds(0));
      const Refusal refusal(faults::full, "all {} connections are in use; try again", limits_.connections);
      return connection.write(service_.refuse({}, refusal), true);
    }
    std::list<Client> added;
    Client& client = added.emplace_back(Connection(std::move(socket), limits_.patience));
    client.thread = std::jthread([this, &client] { attend(client); });
    clients_.splice(clients_.end(), added);
  }

  void forget_finished() {
    clients_.remove_if([](const Client& client) { return client.is_finished.load(); });
    service_.connections = clients_.size();
  }

 private:
  struct Client {
    explicit Client(Connection given) : connection(std::move(given)) {}

    Connection connection;
    std::optional<Clock::time_point> awaited_since = Clock::now();  // none while it is being answered
    bool has_lost_its_place = false;
    std::atomic<bool> is_finished = false;
    std::jthread thread;
  };

  bool make_room() {
    const std::lock_guard lock(mutex_);
    std::size_t staying = 0;
    Client* slowest = nullptr;
    for (Client& client : clients_) {
      if (client.has_lost_its_place || client.is_finished) continue;
      ++staying;
      if (client.awaited_since && (slowest == nullptr || client.awaited_since < slowest->awaited_since))
        slowest = &client;
    }
    if (staying < limits_.connections) return true;
    if (slowest == nullptr || Clock::now() - *slowest->awaited_since < time_to_lose_a_place) return false;
    slowest->has_lost_its_place = true;
    shutdown(slowest->connection.descriptor(), SHUT_RDWR);
    return true;
  }

  void set_awaited(Client& client, bool is_awaited) {
    const std::lock_guard lock(mutex_);
    if (client.has_lost_its_place) throw Closed();
    client.awaited_since = is_awaited ? std::optional(Clock::now()) : std::nullopt;
  }

  [[nodiscard]] bool is_stopping() const {
    pollfd wanted{stop_, POLLIN};
    return poll(&wanted, 1, 0) > 0;
  }

  /// Whether the connection stays open.
  bool answer_one(Client& client) {
    Connection& connection = client.connection;
    Exchange exchange{.connection = &connection, .memory = Budget::Share(*limits_.memory)};
    bool stays = false;
    try {
      stays =
          connection.read(exchange.request, {[&](const Request& head) { return service_.body_limit(head); },
                                             [&](std::size_t bytes) { exchange.reserve(bytes); }});
    } catch (const Refusal& refusal) {
      connection.write(service_.refuse(exchange.request, refusal), true);
      return false;
    }
    set_awaited(client, false);
    const Response response = service_.answer(exchange);
    stays = stays && !is_stopping();
    connection.write(response, !stays, exchange.request.method != "HEAD");
    set_awaited(client, true);
    return stays;
  }

  void attend(Client& client) {
    try {
      for (Seconds time = limits_.patience; client.connection.await_request(time, stop_); time = idle_time) {
        if (answer_one(client)) continue;
        client.connection.linger();
        break;
      }
    } catch (const Closed&) {  // NOLINT(bugprone-empty-catch): that is how most connections end
    } catch (const std::exception& error) {
      spdlog::info("dropped a connection: {}", error.what());
    }
    shutdown(client.connection.descriptor(), SHUT_RDWR);
    client.is_finished = true;
  }

  int stop_;
  Service& service_;
  const ListenerLimits& limits_;
  std::mutex mutex_;           // for what a client's thread shares with the one that takes connections
  std::list<Client> clients_;  // last, so that its threads end first
};

}  // namespace

void Exchange::reserve(std::size_t bytes) {
  if (!memory.try_to_grow(bytes)) throw Refusal(faults::full, "the memory for requests is in use; try again");
}

void serve(ListeningSocket& socket, int stop, Service& service, const ListenerLimits& limits) {
  constexpr int tidying_milliseconds = 200;
  Listener listener(stop, service, limits);
  std::array wanted = {pollfd{socket.descriptor(), POLLIN}, pollfd{stop, POLLIN}};
  while (wanted[1].revents == 0) {
    listener.forget_finished();
    if (poll(wanted.data(), wanted.size(), tidying_milliseconds) <= 0 || wanted[0].revents == 0) continue;
    try {
      Descriptor accepted = socket.accept();
      if (accepted.get() >= 0) {
        listener.take(std::move(accepted));
      } else {
        std::this_thread::sleep_for(10ms);  // out of descriptors, until a connection ends
      }
    } catch (const std::exception& error) {
      spdlog::warn("could not take a connection: {}", error.what());
    }
  }
  socket.close();
  spdlog::info("stopping, once the requests at hand are answered");
}

}  // namespace feynjit::http
