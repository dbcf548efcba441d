// The only file that includes Beast, which is slow to compile.
#include "service/net/http/connection.h"

#include <algorithm>
#include <array>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <cerrno>
#include <climits>
#include <optional>
#include <utility>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <zlib.h>

#include "ir/support/text.h"

namespace feynjit::http {
namespace {

namespace beast = boost::beast;
using Clock = std::chrono::steady_clock;
using Sink = std::function<void(std::string_view)>;

constexpr std::size_t most_header_bytes = 16 << 10, piece_bytes = 16 << 10;
constexpr std::string_view start_of_a_response = "HTTP/1.1 ";
constexpr double least_bytes_per_second = 256 << 10;

/// For Beast: a body that is handed on piece by piece.
struct StreamedBody {
  using value_type = Sink;

  struct reader {
    template <class Header>
    reader(Header& /*header*/, Sink& given) : sink(given) {}

    static void init(const boost::optional<std::uint64_t>& /*length*/, beast::error_code& error) {
      error = {};
    }
    static void finish(beast::error_code& error) { error = {}; }

    template <class Buffers>
    std::size_t put(const Buffers& buffers, beast::error_code& error) {
      error = {};
      std::size_t bytes = 0;
      for (const auto buffer : beast::buffers_range_ref(buffers)) {
        sink({static_cast<const char*>(buffer.data()), buffer.size()});
        bytes += buffer.size();
      }
      return bytes;
    }

    Sink& sink;
  };
};

class Gunzip {
 public:
  Gunzip() {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  void unpack(std::string_view packed, const Sink& sink) {
    stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream_.avail_in = packed.size();
    std::array<char, piece_bytes> piece{};
    while (stream_.avail_in > 0 || (!has_ended_ && stream_.avail_out == 0)) {
      if (has_ended_) inflateReset(&stream_);
      stream_.next_out = reinterpret_cast<Bytef*>(piece.data());
      stream_.avail_out = piece.size();
      const int result = inflate(&stream_, Z_NO_FLUSH);
      if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
        throw Refusal(faults::bad_request, "the body is not gzip, or is damaged");
      has_ended_ = result == Z_STREAM_END;
      sink({piece.data(), piece.size() - stream_.avail_out});
    }
  }

  void finish() const {
    if (!has_ended_) throw Refusal(faults::bad_request, "the gzip body is cut short");
  }

 private:
  z_stream stream_{};
  bool has_ended_ = false;
};

template <std::size_t count>
bool wait_for(std::array<pollfd, count>& wanted, Seconds time) {
  const int milliseconds =
      time == Seconds::max() ? -1 : static_cast<int>(std::clamp<double>(time.count() * 1000, 0, INT_MAX));
  return TEMP_FAILURE_RETRY(poll(wanted.data(), count, milliseconds)) > 0;
}

bool wait_for(int socket, short events, Seconds time) {
  std::array wanted = {pollfd{socket, events}};
  return wait_for(wanted, time);
}

std::string text_of(beast::string_view text) { return {text.data(), text.size()}; }

[[noreturn]] void refuse_size(std::size_t limit) {
  throw Refusal(faults::body_too_large,
                "the body has over {} bytes, the limit for its type; send fewer events at a time", limit);
}

}  // namespace

class Connection::Pace {
 public:
  explicit Pace(Seconds patience) : patience_(patience) {}

  /// After a call that moved `bytes`, or failed if that is negative.
  void advance(ssize_t bytes, int socket, short events) {
    if (bytes > 0) {
      bytes_ += bytes;
      return;
    }
    if (bytes == 0 || (errno != EAGAIN && errno != EINTR)) throw Closed();
    const Seconds lead =
        Seconds(static_cast<double>(bytes_) / least_bytes_per_second) - (Clock::now() - start_);
    const Seconds time = patience_ + std::min(lead, Seconds(0));
    if (time <= Seconds(0) || !wait_for(socket, events, time))
      throw Refusal(faults::too_slow, "the message stood still, or only dripped, for {:g} s",
                    patience_.count());
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  Seconds patience_;
  Clock::time_point start_ = Clock::now();
  std::size_t bytes_ = 0;
};

std::size_t Connection::receive(char* place, std::size_t room, Pace& pace) {
  while (true) {
    const ssize_t bytes = recv(socket_.get(), place, room, 0);
    pace.advance(bytes, socket_.get(), POLLIN);
    if (bytes > 0) return bytes;
  }
}

template <class Parser>
void Connection::feed(Parser& parser, Pace& pace) {
  beast::error_code error = beast::http::error::need_more;
  if (!unread_.empty()) unread_.erase(0, parser.put(boost::asio::buffer(unread_), error));
  const bool needs_more = error == beast::http::error::need_more;
  if (error == beast::http::error::header_limit || (needs_more && unread_.size() > most_header_bytes))
    throw Refusal(faults::header_too_large, "a header has over {} bytes", most_header_bytes);
  if (error && !needs_more)
    throw Refusal(faults::bad_request, "the message is not valid HTTP/1.1: {}", error.message());
  if (!needs_more) return;
  std::array<char, piece_bytes> piece;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  unread_.append(piece.data(), receive(piece.data(), piece.size(), pace));
}

template <class Parser>
void Connection::read_head(Parser& parser, Message& message) {
  parser.header_limit(most_header_bytes);
  parser.body_limit(UINT64_MAX);
  for (Pace pace(patience_); !parser.is_header_done();) feed(parser, pace);
  for (const auto& field : parser.get()) {
    std::string& value = message.fields[lower_case(text_of(field.name_string()))];
    value += (value.empty() ? "" : ",") + text_of(field.value());
  }
}

template <class Parser>
void Connection::read_body(Parser& parser, Message& message, std::size_t limit,
                           const std::function<void(std::size_t)>& count) {
  if (parser.is_done()) return;
  Pace pace(patience_);
  Bytes& body = message.body;
  const std::string encoding = lower_case(message.field("content-encoding"));
  if (const auto length = parser.content_length(); length && encoding.empty()) {
    // A batch goes straight to its place.
    body.resize(*length);
    std::size_t filled = unread_.copy(body.data(), body.size());
    unread_.erase(0, filled);
    count(filled);
    for (std::size_t bytes = 0; filled < body.size(); filled += bytes)
      count(bytes = receive(body.data() + filled, body.size() - filled, pace));
    return;
  }
  const Sink keep = [&](std::string_view piece) {
    if (piece.size() > limit - body.size()) refuse_size(limit);
    count(piece.size());
    body.append(piece);
  };
  std::optional<Gunzip> gunzip;
  if (encoding == "gzip") gunzip.emplace();
  if (!gunzip && !encoding.empty() && encoding != "identity")
    throw Refusal(faults::bad_type, "the only Content-Encoding that is supported is gzip");
  parser.get().body() = gunzip ? [&](std::string_view piece) { gunzip->unpack(piece, keep); } : keep;
  while (!parser.is_done()) {
    // Chunks' own headers, and empty gzip blocks, could go on for ever.
    if (pace.bytes() / 2 > limit) refuse_size(limit);
    feed(parser, pace);
  }
  if (gunzip) gunzip->finish();
}

void Connection::send(std::string head, const Fields& fields, std::string_view body) {
  for (const auto& [name, value] : fields) head += fmt::format("{}: {}\r\n", name, value);
  head += "\r\n";
  for (Pace pace(patience_); pace.bytes() < head.size() + body.size();) {
    const std::size_t of_head = std::min(pace.bytes(), head.size()), of_body = pace.bytes() - of_head;
    std::array parts = {iovec{head.data() + of_head, head.size() - of_head},
                        iovec{const_cast<char*>(body.data()) + of_body, body.size() - of_body}};
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    pace.advance(sendmsg(socket_.get(), &message, MSG_NOSIGNAL), socket_.get(), POLLOUT);
  }
}

bool Connection::await_request(Seconds time, int stop) const {
  std::array wanted = {pollfd{socket_.get(), POLLIN}, pollfd{stop, POLLIN}};
  return !unread_.empty() || (wait_for(wanted, time) && wanted[0].revents != 0);
}

bool Connection::read(Request& request, const Admission& admission) {
  beast::http::request_parser<StreamedBody> parser;
  read_head(parser, request);
  request.method = text_of(parser.get().method_string());
  request.target = text_of(parser.get().target());
  if (const std::string_view coding = request.field("transfer-encoding");
      !coding.empty() && lower_case(coding) != "chunked") {
    throw Refusal(faults::bad_type, "the only Transfer-Encoding that is supported is chunked");
  }
  const std::size_t limit = admission.body_limit(request);
  if (parser.content_length().value_or(0) > limit) refuse_size(limit);
  if (lower_case(request.field("expect")) == "100-continue") send("HTTP/1.1 100 Continue\r\n", {}, {});
  read_body(parser, request, limit, admission.count);
  return parser.keep_alive() && parser.get().version() > 10;
}

void Connection::write(const Response& response, bool is_last, bool with_body) {
  const auto status = beast::http::int_to_status(response.status);
  std::string head = fmt::format("{}{} {}\r\n", start_of_a_response.substr(std::exchange(sent_ahead_, 0)),
                                 response.status, text_of(obsolete_reason(status)));
  if (status != beast::http::status::no_content)
    head += fmt::format("Content-Length: {}\r\n", response.body.size());
  if (is_last) head += "Connection: close\r\n";
  send(std::move(head), response.fields, with_body ? response.body.text() : "");
}

void Connection::linger() {
  shutdown(socket_.get(), SHUT_WR);
  const auto end = Clock::now() + std::min(patience_, Seconds(2));
  std::array<char, piece_bytes> piece{};
  while (Clock::now() < end && wait_for(socket_.get(), POLLIN, end - Clock::now())) {
    if (recv(socket_.get(), piece.data(), piece.size(), 0) <= 0) return;
  }
}

bool Connection::peer_has_left() const { return wait_for(socket_.get(), POLLRDHUP, Seconds(0)); }

// A client that has only closed its sending side, as socat does, looks like one that has gone until it is
// sent something. So it gets a byte with which every response begins, and a closed socket answers with a
// reset.
bool Connection::client_has_left() {
  constexpr Seconds time_for_a_reset(0.02);
  if (!peer_has_left()) return false;
  if (sent_ahead_ == start_of_a_response.size()) return wait_for(socket_.get(), 0, Seconds(0));
  if (::send(socket_.get(), &start_of_a_response[sent_ahead_], 1, MSG_NOSIGNAL) != 1) return errno != EAGAIN;
  ++sent_ahead_;
  return wait_for(socket_.get(), 0, time_for_a_reset);
}

Response Connection::exchange(const Request& request, Seconds wait) {
  try {
    send(fmt::format("{} {} HTTP/1.1\r\nContent-Length: {}\r\n", request.method, request.target,
                     request.body.size()),
         request.fields, request.body.text());
  } catch (const Closed&) {  // NOLINT(bugprone-empty-catch): an early refusal may be there to read
  }
  if (!wait_for(socket_.get(), POLLIN, wait))
    throw Refusal(faults::too_slow, "no response came in {:g} s", wait.count());
  beast::http::response_parser<StreamedBody> parser;
  Response response;
  read_head(parser, response);
  response.status = static_cast<int>(parser.get().result_int());
  read_body(parser, response, SIZE_MAX, [](std::size_t) {});
  return response;
}

}  // namespace feynjit::http
