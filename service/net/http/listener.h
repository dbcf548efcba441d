// Takes connections, and gives each a thread: a request may then simply wait for a compiler or a kernel.
#pragma once

#include "service/net/http/budget.h"
#include "service/net/http/connection.h"

namespace feynjit::http {

/// A request, for as long as it is being answered.
struct Exchange {
  Request request;
  Connection* connection = nullptr;
  Budget::Share memory;

  /// Counts memory that the request or its answer takes. Throws a Refusal if there is no more.
  void reserve(std::size_t bytes);
};

/// Any number of threads call it at once.
class Service {
 public:
  virtual ~Service() = default;

  /// Sees the header alone, and may throw a Refusal.
  virtual std::size_t body_limit(const Request& request) = 0;
  virtual Response answer(Exchange& exchange) = 0;
  /// For a request that was not read to its end.
  virtual Response refuse(const Request& request, const Refusal& refusal) = 0;

  std::atomic<std::size_t> connections = 0;
};

struct ListenerLimits {
  std::size_t connections = 0;
  Seconds patience{};
  Budget* memory = nullptr;
};

/// Whether only this machine can reach it. Throws UserError if the host has no address.
bool is_local(const Address& address);

class Listener {
 public:
  /// Port 0 takes a free one. A Unix socket is for its owner alone, and replaces only a dead one.
  explicit Listener(Address address);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  /// Until SIGTERM or SIGINT. It then closes the socket, and finishes the requests that have begun, unless a
  /// second signal ends the program. `on_ready` gets the URL, once a signal would be heard.
  void serve(Service& service, const ListenerLimits& limits,
             const std::function<void(const std::string&)>& on_ready);

 private:
  struct State;
  void close();

  Address address_;
  std::unique_ptr<State> state_;
};

}  // namespace feynjit::http
