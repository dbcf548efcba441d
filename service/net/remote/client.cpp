#include "service/net/remote/client.h"

#include <thread>

#include <unistd.h>

#include <spdlog/spdlog.h>

#include "ir/support/environment.h"
#include "ir/support/error.h"
#include "ir/support/text.h"
#include "service/net/protocol/token.h"
#include "service/tools/tune/stopwatch.h"

namespace feynjit::remote {
namespace {

using http::Seconds;

constexpr Seconds patience(60), first_pause(0.01), longest_pause(1);

/// By default longer than it takes a full server to drop an idle handle.
Seconds wait_for_server() {
  const std::string text = environment_variable("FEYNJIT_SERVER_WAIT").value_or("90");
  const std::optional<double> seconds = parse_double(text);
  if (seconds >= 0) return Seconds(*seconds);
  throw UserError({}, "FEYNJIT_SERVER_WAIT: '{}' is not a number of seconds", text);
}

}  // namespace

Client::Client(std::string_view url)
    : address_(http::Address::parse(url)),
      token_(protocol::find_token()),
      wait_for_server_(wait_for_server()),
      owner_(getpid()) {}

bool Client::notice_fork() {
  if (owner_ == getpid()) return false;
  owner_ = getpid();
  return true;
}

http::Response Client::try_once(http::Request& request, Seconds wait) {
  request.fields["Host"] = address_.authority();
  if (!token_.empty()) request.fields["Authorization"] = "Bearer " + token_;
  // A fork's child would read its parent's answers.
  if (std::exchange(connected_by_, getpid()) != getpid()) connection_.reset();
  // It is put back only after a whole response.
  std::optional<http::Connection> connection = std::exchange(connection_, std::nullopt);
  if (!connection || !connection->is_quiet()) connection = http::Connection::to(address_, patience);
  try {
    http::Response response = connection->exchange(request, wait);
    has_answered_ = true;
    if (lower_case(response.field("connection")) != "close") connection_ = std::move(connection);
    return response;
  } catch (const std::runtime_error& error) {
    throw SystemError("no answer from the server at {}: {}", url(), error.what());
  }
}

http::Response Client::send(http::Request& request) {
  std::optional<Stopwatch> trouble;
  const auto is_patient = [&] { return (trouble ? trouble->seconds() : 0) < wait_for_server_.count(); };
  for (Seconds pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
    try {
      http::Response response = try_once(request, Seconds::max());
      if ((response.status != 429 && response.status != 503) || !is_patient()) return response;
      if (!trouble) spdlog::info("the server at {} is busy; waiting", url());
    } catch (const SystemError& error) {
      if (!has_answered_ || !is_patient()) throw;
      if (!trouble) spdlog::warn("{}; trying again for {:g} s", error.what(), wait_for_server_.count());
    }
    if (!trouble) trouble.emplace();
    std::this_thread::sleep_for(pause);
  }
}

void Client::send_briefly(http::Request request) noexcept {
  try {
    try_once(request, longest_pause);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the server tidies up by itself in time
  }
}

}  // namespace feynjit::remote
