// Who may ask.
#pragma once

#include <set>
#include <vector>

#include "service/net/http/message.h"

namespace feynjit::server {

/// Its time does not tell how much of a guess was right.
bool is_secret(std::string_view guess, std::string_view secret);

class Gate {
 public:
  /// Throws UserError if other machines could reach the server, and there is no token.
  Gate(std::string token, bool is_local, const std::string& host, const std::vector<std::string>& more_hosts);

  [[nodiscard]] bool wants_token() const { return !token_.empty(); }
  /// Throws a Refusal. What is open to all needs no token, and may be linked to from another site.
  void check(const http::Request& request, bool is_open_to_all) const;

 private:
  [[nodiscard]] bool is_own(std::string_view authority) const;

  std::string token_;
  bool is_local_;
  std::set<std::string> hosts_ = {"localhost", "127.0.0.1", "::1"};
};

}  // namespace feynjit::server
