// HTTP/1.1 over one socket, with a deadline on every read and write.
#pragma once

#include <chrono>
#include <functional>

#include "service/net/http/address.h"
#include "service/net/http/message.h"
#include "service/net/http/refusal.h"

namespace feynjit::http {

using Seconds = std::chrono::duration<double>;

/// The peer has gone.
class Closed : public std::runtime_error {
 public:
  Closed() : std::runtime_error("the connection was closed") {}
};

class Stream;

/// A message that stands still for `patience`, or falls that far behind a modest pace, ends in a Refusal.
class Connection {
 public:
  /// The files that each keeps open: its socket, and those with which Asio waits.
  static constexpr std::size_t descriptors = 4;

  /// One that is still to be accepted.
  explicit Connection(Seconds patience);
  /// Throws SystemError.
  static Connection to(const Address& address, Seconds patience);
  Connection(Connection&& other) noexcept;
  Connection& operator=(Connection&& other) noexcept;
  ~Connection();

  Stream& stream();

  struct Admission {
    /// Sees the header, and gives the most bytes that the body may have, packed or not.
    std::function<std::size_t(const Request&)> body_limit;
    /// Told of each part of the body that is kept.
    std::function<void(std::size_t bytes)> count;
  };
  /// False if no request begins within the time, or the stream stops idling.
  [[nodiscard]] bool await_request(Seconds time);
  /// Returns whether the client wants to keep the connection. After a Refusal it can't be kept.
  bool read(Request& request, const Admission& admission);
  void write(const Response& response, bool is_last, bool with_body = true);
  /// Drops what still comes, for a moment: closing with unread bytes would destroy the last response.
  void linger();
  /// Whether the peer has neither sent more nor closed its side.
  [[nodiscard]] bool is_quiet();
  /// While a request is being answered: whether nobody is left to read the response.
  [[nodiscard]] bool client_has_left();

  /// The client's side. `wait` is for the start of the response, and may be Seconds::max().
  Response exchange(const Request& request, Seconds wait);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace feynjit::http
