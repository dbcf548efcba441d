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

/// Until `stop` becomes readable. It then closes the socket, and finishes the requests that have begun.
void serve(ListeningSocket& socket, int stop, Service& service, const ListenerLimits& limits);

}  // namespace feynjit::http
