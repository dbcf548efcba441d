// One connection to a server, made again when it breaks.
#pragma once

#include <optional>

#include <sys/types.h>

#include "service/net/http/connection.h"

namespace feynjit::remote {

class Client {
 public:
  /// Reads the token and FEYNJIT_SERVER_WAIT from the environment, and connects to nothing yet.
  explicit Client(std::string_view url);

  [[nodiscard]] std::string url() const { return address_.url(); }

  /// Tries again for a while if the server is busy, or has answered before and is now away. Throws
  /// SystemError if no response comes.
  http::Response send(http::Request& request);
  /// For a farewell: one try, a short wait, and no error.
  void send_briefly(http::Request request) noexcept;

  /// True once in the child of a fork, which must not use its parent's handle.
  bool notice_fork();

 private:
  http::Response try_once(http::Request& request, http::Seconds wait);

  http::Address address_;
  std::string token_;
  http::Seconds wait_for_server_;
  std::optional<http::Connection> connection_;
  bool has_answered_ = false;
  pid_t owner_, connected_by_ = 0;
};

}  // namespace feynjit::remote
