// A socket for a thread that waits, but never without a deadline. Only this folder's sources include it.
#pragma once

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>

#include "service/net/http/connection.h"

namespace feynjit::http {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;
using ErrorCode = boost::system::error_code;
using Protocol = asio::generic::stream_protocol;
using Socket = Protocol::socket;

/// IPv4 comes first, so that both sides mean the same by "localhost". Throws UserError if there are none.
std::vector<Protocol::endpoint> resolve(const Address& address);

/// For Beast, a SyncStream. Its reads and writes throw Closed, or a Refusal if the peer is too slow.
class Stream {
  // Each has its own, so that a wait involves no other thread.
  asio::io_context context_{1};

 public:
  explicit Stream(Seconds given) : patience(given) {}

  ErrorCode connect(const Protocol::endpoint& endpoint);
  /// For a socket that has just been connected or accepted.
  void prepare();

  /// False if the time runs out first.
  bool await(Socket::wait_type event, Seconds time);
  /// As a wait to read, which also ends once any thread has called `stop_idling`.
  bool idle(Seconds time);
  void stop_idling();

  /// The pace is measured from here.
  void begin_part();
  [[nodiscard]] std::size_t bytes_of_part() const { return bytes_; }

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, ErrorCode& error) {
    while (true) {
      if (const std::size_t bytes = socket.read_some(buffers, error);
          advance(bytes, error, Socket::wait_read))
        return bytes;
    }
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
    error = {};
    if (sent_ahead > 0) return std::exchange(sent_ahead, 0);
    while (true) {
      if (const std::size_t bytes = socket.write_some(buffers, error);
          advance(bytes, error, Socket::wait_write))
        return bytes;
    }
  }

  // Beast wants to see these, and calls neither.
  std::size_t read_some(const auto& buffers);
  std::size_t write_some(const auto& buffers);

  const Seconds patience;
  Socket socket{context_};
  std::size_t sent_ahead = 0;  ///< bytes of the next write that have gone out already

 private:
  using Done = std::function<void(ErrorCode)>;

  /// Runs the operation that `start` begins, and cancels it after the time, or once `stop` is set.
  ErrorCode finish(const std::function<void(Done)>& start, Seconds time,
                   const std::atomic<bool>* stop = nullptr);
  /// After a read or a write. If that would have blocked, it waits for another try, and returns false.
  bool advance(std::size_t bytes, ErrorCode error, Socket::wait_type event);

  std::atomic<bool> has_stopped_idling_ = false;
  Clock::time_point start_;
  std::size_t bytes_ = 0;
};

}  // namespace feynjit::http
