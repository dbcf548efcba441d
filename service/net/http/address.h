// Where a server is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace feynjit::http {

struct Address {
  std::string host;  ///< a name or a number, without brackets
  std::uint16_t port = 0;
  std::string path;  ///< of a Unix socket, in place of the two

  /// From http://HOST:PORT or unix:PATH. Throws UserError, which does not repeat what could be a password.
  static Address parse(std::string_view url);
  [[nodiscard]] std::string url() const;
  /// The value of a Host field.
  [[nodiscard]] std::string authority() const;
};

struct Host {
  std::string name;  ///< in lower case, and without brackets
  bool is_numeric = false;

  /// From the value of a Host field. None unless that is HOST or HOST:PORT.
  static std::optional<Host> parse(std::string_view authority);
};

}  // namespace feynjit::http
