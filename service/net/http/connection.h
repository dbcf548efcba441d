// HTTP/1.1 over one socket, with a deadline on every read and write.
#pragma once

#include <chrono>
#include <functional>

#include "service/net/http/message.h"
#include "service/net/http/refusal.h"
#include "service/net/http/socket.h"

namespace feynjit::http {

using Seconds = std::chrono::duration<double>;

/// The peer has gone.
class Closed : public std::runtime_error {
 public:
  Closed() : std::runtime_error("the connection was closed") {}
};

/// A message that stands still for `patience`, or falls that far behind a modest pace, ends in a Refusal.
class Connection {
 public:
  Connection(Descriptor socket, Seconds patience) : socket_(std::move(socket)), patience_(patience) {}

  [[nodiscard]] int descriptor() const { return socket_.get(); }

  struct Admission {
    /// Sees the header, and gives the most bytes that the body may have, packed or not.
    std::function<std::size_t(const Request&)> body_limit;
    /// Told of each part of the body that is kept.
    std::function<void(std::size_t bytes)> count;
  };
  /// False if no request begins within the time, or `stop` becomes readable first.
  [[nodiscard]] bool await_request(Seconds time, int stop) const;
  /// Returns whether the client wants to keep the connection. After a Refusal it can't be kept.
  bool read(Request& request, const Admission& admission);
  void write(const Response& response, bool is_last, bool with_body = true);
  /// Drops what still comes, for a moment: closing with unread bytes would destroy the last response.
  void linger();
  /// Whether the peer will send no more.
  [[nodiscard]] bool peer_has_left() const;
  /// While a request is being answered: whether nobody is left to read the response.
  [[nodiscard]] bool client_has_left();

  /// The client's side. `wait` is for the start of the response, and may be Seconds::max().
  Response exchange(const Request& request, Seconds wait);

 private:
  class Pace;
  template <class Parser>
  void feed(Parser& parser, Pace& pace);
  template <class Parser>
  void read_head(Parser& parser, Message& message);
  template <class Parser>
  void read_body(Parser& parser, Message& message, std::size_t limit,
                 const std::function<void(std::size_t)>& count);
  std::size_t receive(char* place, std::size_t room, Pace& pace);
  void send(std::string head, const Fields& fields, std::string_view body);

  Descriptor socket_;
  Seconds patience_;
  std::string unread_;
  std::size_t sent_ahead_ = 0;  // bytes of the next response
};

}  // namespace feynjit::http
