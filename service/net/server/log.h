// The server's log, in which no client can forge a line or steer a terminal.
#pragma once

#include <string>
#include <vector>

namespace feynjit::server {

/// With \xNN for all but printable ASCII.
std::string escaped(std::string_view text);

/// Sends spdlog to standard error, escaped and with the time. The level stays.
void take_over_log();

/// While it lives, it collects this thread's warnings, which are the client's to see.
class Warnings {
 public:
  Warnings();
  Warnings(const Warnings&) = delete;
  Warnings& operator=(const Warnings&) = delete;
  ~Warnings();

  std::vector<std::string> lines;

 private:
  Warnings* outer_;
};

}  // namespace feynjit::server
