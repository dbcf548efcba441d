#include "service/net/http/stream.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/post.hpp>

#include "ir/support/error.h"

namespace feynjit::http {

std::vector<Protocol::endpoint> resolve(const Address& address) {
  if (constexpr std::size_t most = sizeof(sockaddr_un::sun_path) - 1; address.path.size() > most)
    throw UserError({address.path}, "a socket's path may have {} bytes at most", most);
  if (!address.path.empty()) return {asio::local::stream_protocol::endpoint(address.path)};
  asio::io_context context;
  ErrorCode error;
  std::vector<Protocol::endpoint> endpoints;
  for (const auto& entry :
       asio::ip::tcp::resolver(context).resolve(address.host, std::to_string(address.port), error))
    endpoints.emplace(entry.endpoint().address().is_v4() ? endpoints.begin() : endpoints.end(),
                      entry.endpoint());
  if (error) throw UserError({}, "cannot find the host '{}': {}", address.host, error.message());
  return endpoints;
}

ErrorCode Stream::finish(const std::function<void(Done)>& start, Seconds time,
                         const std::atomic<bool>* stop) {
  constexpr std::chrono::years for_ever(100);
  const auto end = Clock::now() + std::chrono::ceil<Clock::duration>(std::min<Seconds>(time, for_ever));
  std::optional<ErrorCode> result;
  start([&result](ErrorCode error) { result = error; });
  context_.restart();
  while (!result && (stop == nullptr || !*stop) && context_.run_one_until(end) > 0) {
  }
  // Even a wait of no time looks once.
  if (!result) context_.poll();
  if (result) return *result;
  socket.cancel();
  context_.run();
  return asio::error::timed_out;
}

ErrorCode Stream::connect(const Protocol::endpoint& endpoint) {
  return finish([&](Done done) { socket.async_connect(endpoint, std::move(done)); }, Seconds(10));
}

/// Short messages go out at once, a peer that has vanished is noticed within two minutes, and no program that
/// this one starts keeps the connection open.
void Stream::prepare() {
  constexpr int idle_seconds = 30, seconds_between_probes = 10;
  ErrorCode not_tcp;
  socket.non_blocking(true);
  socket.set_option(Socket::keep_alive(true));
  if (!socket.set_option(asio::ip::tcp::no_delay(true), not_tcp)) {
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_KEEPIDLE, &idle_seconds, sizeof(int));
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_KEEPINTVL, &seconds_between_probes, sizeof(int));
  }
  fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
}

bool Stream::await(Socket::wait_type event, Seconds time) {
  return !finish([&](Done done) { socket.async_wait(event, std::move(done)); }, time);
}

bool Stream::idle(Seconds time) {
  return !finish([&](Done done) { socket.async_wait(Socket::wait_read, std::move(done)); }, time,
                 &has_stopped_idling_);
}

void Stream::stop_idling() {
  has_stopped_idling_ = true;
  asio::post(context_, [] {});
}

void Stream::begin_part() {
  start_ = Clock::now();
  bytes_ = 0;
}

bool Stream::advance(std::size_t bytes, ErrorCode error, Socket::wait_type event) {
  constexpr double least_bytes_per_second = 256 << 10;
  bytes_ += bytes;
  if (!error) return true;
  if (error != asio::error::would_block) throw Closed();
  const Seconds lead =
      Seconds(static_cast<double>(bytes_) / least_bytes_per_second) - (Clock::now() - start_);
  const Seconds time = patience + std::min(lead, Seconds(0));
  if (time > Seconds(0) && await(event, time)) return false;
  throw Refusal(faults::too_slow, "the message stood still, or only dripped, for {:g} s", patience.count());
}

}  // namespace feynjit::http
