#include "service/net/http/listener.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <filesystem>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include <sys/stat.h>

#include <spdlog/spdlog.h>

#include "ir/support/error.h"
#include "service/net/http/stream.h"

namespace feynjit::http {
namespace {

using Acceptor = asio::basic_socket_acceptor<Protocol>;
using namespace std::chrono_literals;

constexpr Seconds idle_time = 60s;
/// A connection that has kept the server waiting this long gives its place to a new one, if none is free.
constexpr Seconds time_to_lose_a_place = 1s;

class Clients {
 public:
  Clients(Service& service, const ListenerLimits& limits) : service_(service), limits_(limits) {}
  Clients(const Clients&) = delete;
  Clients& operator=(const Clients&) = delete;

  /// Waits for the requests that have begun.
  ~Clients() {
    is_stopping_ = true;
    for (Client& client : clients_) client.connection.stream().stop_idling();
  }

  void take(Acceptor& acceptor) {
    Connection connection(limits_.patience);
    acceptor.accept(connection.stream().socket);
    connection.stream().prepare();
    if (!make_room()) {
      const Refusal refusal(faults::full, "all {} connections are in use; try again", limits_.connections);
      return connection.write(service_.refuse({}, refusal), true);
    }
    std::list<Client> added;
    Client& client = added.emplace_back(std::move(connection));
    service_.connections = clients_.size() + 1;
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

    void hang_up() {
      ErrorCode gone_already;
      std::ignore = connection.stream().socket.shutdown(Socket::shutdown_both, gone_already);
    }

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
    slowest->hang_up();
    return true;
  }

  void set_awaited(Client& client, bool is_awaited) {
    const std::lock_guard lock(mutex_);
    if (client.has_lost_its_place) throw Closed();
    client.awaited_since = is_awaited ? std::optional(Clock::now()) : std::nullopt;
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
    stays = stays && !is_stopping_;
    connection.write(response, !stays, exchange.request.method != "HEAD");
    set_awaited(client, true);
    return stays;
  }

  void attend(Client& client) {
    try {
      for (Seconds time = limits_.patience; client.connection.await_request(time); time = idle_time) {
        if (answer_one(client)) continue;
        client.connection.linger();
        break;
      }
    } catch (const Closed&) {  // NOLINT(bugprone-empty-catch): that is how most connections end
    } catch (const std::exception& error) {
      spdlog::info("dropped a connection: {}", error.what());
    }
    client.hang_up();
    client.is_finished = true;
  }

  Service& service_;
  const ListenerLimits& limits_;
  std::atomic<bool> is_stopping_ = false;
  std::mutex mutex_;           // for what a client's thread shares with the one that takes connections
  std::list<Client> clients_;  // last, so that its threads end first
};

asio::ip::tcp::endpoint as_tcp(const Protocol::endpoint& endpoint) {
  asio::ip::tcp::endpoint tcp;
  std::memcpy(tcp.data(), endpoint.data(), endpoint.size());
  return tcp;
}

}  // namespace

void Exchange::reserve(std::size_t bytes) {
  if (!memory.try_to_grow(bytes)) throw Refusal(faults::full, "the memory for requests is in use; try again");
}

bool is_local(const Address& address) {
  return !address.path.empty() || as_tcp(resolve(address).front()).address().is_loopback();
}

struct Listener::State {
  asio::io_context context{1};
  Acceptor acceptor{context};
};

Listener::Listener(Address address) : address_(std::move(address)), state_(std::make_unique<State>()) {
  const Protocol::endpoint endpoint = resolve(address_).front();
  Acceptor& acceptor = state_->acceptor;
  try {
    acceptor.open(endpoint.protocol());
    acceptor.non_blocking(true);
    acceptor.set_option(Acceptor::reuse_address(true));
    if (!address_.path.empty()) {
      if (std::error_code absent; std::filesystem::is_socket(address_.path, absent) &&
                                  Stream({}).connect(endpoint) == asio::error::connection_refused)
        unlink(address_.path.c_str());
      // On Linux the file is made with the socket's own mode.
      fchmod(acceptor.native_handle(), S_IRUSR | S_IWUSR);
    }
    acceptor.bind(endpoint);
    acceptor.listen();
    if (address_.path.empty()) address_.port = as_tcp(acceptor.local_endpoint()).port();
  } catch (const boost::system::system_error& error) {
    throw SystemError("cannot listen at {}: {}", address_.url(), error.code().message());
  }
}

Listener::~Listener() { close(); }

void Listener::close() {
  if (state_->acceptor.is_open() && !address_.path.empty()) unlink(address_.path.c_str());
  ErrorCode ignored;
  std::ignore = state_->acceptor.close(ignored);
}

void Listener::serve(Service& service, const ListenerLimits& limits,
                     const std::function<void(const std::string&)>& on_ready) {
  constexpr auto between_tidyings = 200ms;
  Acceptor& acceptor = state_->acceptor;
  Clients clients(service, limits);
  asio::signal_set signals(state_->context, SIGTERM, SIGINT);
  signals.async_wait([&](ErrorCode /*error*/, int /*signal*/) {
    signals.clear();
    close();
  });
  std::function<void(ErrorCode)> take_next = [&](ErrorCode /*error*/) {
    if (!acceptor.is_open()) return;
    try {
      clients.forget_finished();
      clients.take(acceptor);
    } catch (const std::exception& error) {
      spdlog::warn("could not take a connection: {}", error.what());
      std::this_thread::sleep_for(10ms);  // out of descriptors or threads, until a connection ends
    }
    acceptor.async_wait(Acceptor::wait_read, take_next);
  };
  acceptor.async_wait(Acceptor::wait_read, take_next);
  spdlog::info("listening at {}", address_.url());
  on_ready(address_.url());
  while (acceptor.is_open()) {
    state_->context.run_for(between_tidyings);
    clients.forget_finished();
  }
  spdlog::info("stopping, once the requests at hand are answered");
}

}  // namespace feynjit::http
