// How a server is set up.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace feynjit::server {

struct Settings {
  std::optional<std::string> host;
  std::optional<std::uint16_t> port;
  std::filesystem::path socket, token_file;
  std::vector<std::string> allowed_hosts;  ///< further names under which clients know the server
  std::vector<std::string> cards;

  std::size_t max_body_mib = 64;
  std::size_t max_memory_mib = 0;  ///< zero for half of the machine's
  std::size_t max_processes = 512, max_connections = 512;
  double timeout = 5;  ///< seconds for which a client may stall

  [[nodiscard]] std::size_t max_body_bytes() const { return max_body_mib << 20U; }
  /// Less, as parsed JSON is many times larger.
  [[nodiscard]] std::size_t max_json_bytes() const { return max_body_bytes() / 8; }
};

}  // namespace feynjit::server
