#include "service/net/http/connection.h"

#include <array>
#include <boost/beast/core/flat_static_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>

#include <zlib.h>

#include "ir/support/error.h"
#include "ir/support/text.h"
#include "service/net/http/stream.h"

namespace feynjit::http {
namespace {

namespace wire = boost::beast::http;
using Sink = std::function<void(std::string_view)>;
using OutgoingBody = wire::span_body<const char>;

constexpr std::size_t most_header_bytes = 16 << 10, piece_bytes = most_header_bytes;
constexpr unsigned http_1_1 = 11;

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

[[noreturn]] void refuse_size(std::size_t limit) {
  throw Refusal(faults::body_too_large,
                "the body has over {} bytes, the limit for its type; send fewer events at a time", limit);
}

void refuse_malformed(ErrorCode error) {
  if (error == wire::error::header_limit || error == wire::error::buffer_overflow)
    throw Refusal(faults::header_too_large, "a header has over {} bytes", most_header_bytes);
  if (error) throw Refusal(faults::bad_request, "the message is not valid HTTP/1.1: {}", error.message());
}

}  // namespace

struct Connection::State : Stream {
  using Stream::Stream;

  template <class Parser>
  void read_head(Parser& parser, Message& message) {
    parser.header_limit(most_header_bytes);
    parser.body_limit(UINT64_MAX);
    begin_part();
    ErrorCode error;
    wire::read_header(*this, unread, parser, error);
    refuse_malformed(error);
    for (const auto& field : parser.get()) {
      std::string& value = message.fields[lower_case(field.name_string())];
      value.append(value.empty() ? "" : ",").append(field.value());
    }
  }

  /// Past the parser, so that a batch goes straight to its place.
  void read_plain_body(Bytes& body, std::size_t length, const std::function<void(std::size_t)>& count) {
    body.resize(length);
    asio::mutable_buffer room(body.data(), length);
    std::size_t bytes = asio::buffer_copy(room, unread.data());
    unread.consume(bytes);
    count(bytes);
    for (ErrorCode error; (room += bytes).size() > 0;) count(bytes = read_some(room, error));
  }

  template <class Parser>
  void read_body(Parser& parser, Message& message, std::size_t limit,
                 const std::function<void(std::size_t)>& count) {
    if (parser.is_done()) return;
    begin_part();
    Bytes& body = message.body;
    const std::string encoding = lower_case(message.field("content-encoding"));
    if (const auto length = parser.content_length(); length && encoding.empty())
      return read_plain_body(body, *length, count);
    const Sink keep = [&](std::string_view piece) {
      if (piece.size() > limit - body.size()) refuse_size(limit);
      count(piece.size());
      body.append(piece);
    };
    std::optional<Gunzip> gunzip;
    if (encoding == "gzip") gunzip.emplace();
    if (!gunzip && !encoding.empty() && encoding != "identity")
      throw Refusal(faults::bad_type, "the only Content-Encoding that is supported is gzip");
    std::array<char, piece_bytes> memory{};
    for (ErrorCode error; !parser.is_done();) {
      // Chunks' own headers, and empty gzip blocks, could go on for ever.
      if (bytes_of_part() / 2 > limit) refuse_size(limit);
      parser.get().body() = {memory.data(), memory.size()};
      wire::read_some(*this, unread, parser, error);
      refuse_malformed(error);
      const std::string_view piece(memory.data(), memory.size() - parser.get().body().size);
      if (!piece.empty()) gunzip ? gunzip->unpack(piece, keep) : keep(piece);
    }
    if (gunzip) gunzip->finish();
  }

  template <bool is_request>
  void send(wire::message<is_request, OutgoingBody>& message, const Fields& fields, std::string_view body) {
    for (const auto& [name, value] : fields) message.set(name, value);
    message.body() = {body.data(), body.size()};
    begin_part();
    ErrorCode error;
    wire::write(*this, message, error);
  }

  boost::beast::flat_static_buffer<most_header_bytes> unread;
};

Connection::Connection(Seconds patience) : state_(std::make_unique<State>(patience)) {}
Connection::Connection(Connection&&) noexcept = default;
Connection& Connection::operator=(Connection&&) noexcept = default;
Connection::~Connection() = default;

Connection Connection::to(const Address& address, Seconds patience) {
  ErrorCode error;
  try {
    for (const Protocol::endpoint& endpoint : resolve(address)) {
      Connection connection(patience);
      error = connection.stream().connect(endpoint);
      if (error) continue;
      connection.stream().prepare();
      return connection;
    }
  } catch (const boost::system::system_error& failure) {
    error = failure.code();
  }
  throw SystemError("cannot reach the server at {}: {}", address.url(), error.message());
}

Stream& Connection::stream() { return *state_; }

bool Connection::await_request(Seconds time) { return state_->unread.size() > 0 || state_->idle(time); }

bool Connection::read(Request& request, const Admission& admission) {
  wire::request_parser<wire::buffer_body> parser;
  state_->read_head(parser, request);
  request.method = parser.get().method_string();
  request.target = parser.get().target();
  if (const std::string_view coding = request.field("transfer-encoding");
      !coding.empty() && lower_case(coding) != "chunked") {
    throw Refusal(faults::bad_type, "the only Transfer-Encoding that is supported is chunked");
  }
  const std::size_t limit = admission.body_limit(request);
  if (parser.content_length().value_or(0) > limit) refuse_size(limit);
  if (lower_case(request.field("expect")) == "100-continue") {
    wire::response<OutgoingBody> go_on(wire::status::continue_, http_1_1);
    state_->send(go_on, {}, {});
  }
  state_->read_body(parser, request, limit, admission.count);
  return parser.keep_alive() && parser.get().version() >= http_1_1;
}

void Connection::write(const Response& response, bool is_last, bool with_body) {
  wire::response<OutgoingBody> message(wire::int_to_status(response.status), http_1_1);
  if (message.result() != wire::status::no_content) message.content_length(response.body.size());
  message.keep_alive(!is_last);
  state_->send(message, response.fields, with_body ? response.body.text() : "");
}

void Connection::linger() {
  ErrorCode error;
  std::ignore = state_->socket.shutdown(Socket::shutdown_send, error);
  const auto end = Clock::now() + std::min(state_->patience, Seconds(2));
  std::array<char, piece_bytes> piece{};
  while (!error && Clock::now() < end && state_->await(Socket::wait_read, end - Clock::now()))
    state_->socket.read_some(asio::buffer(piece), error);
}

bool Connection::is_quiet() { return !state_->await(Socket::wait_read, Seconds(0)); }

// A client that has only closed its sending side, as socat does, looks like one that has gone until it is
// sent something. So it gets a byte with which every response begins, and a closed socket answers with a
// reset.
bool Connection::client_has_left() {
  constexpr std::string_view start_of_a_response = "HTTP/1.1 ";
  constexpr Seconds time_for_a_reset(0.02);
  if (is_quiet()) return false;
  std::size_t& sent = state_->sent_ahead;
  if (sent == start_of_a_response.size()) return state_->await(Socket::wait_error, Seconds(0));
  ErrorCode error;
  sent += state_->socket.write_some(asio::buffer(&start_of_a_response[sent], 1), error);
  return error ? error != asio::error::would_block : state_->await(Socket::wait_error, time_for_a_reset);
}

Response Connection::exchange(const Request& request, Seconds wait) {
  wire::request<OutgoingBody> message(wire::string_to_verb(request.method), request.target, http_1_1);
  message.content_length(request.body.size());
  try {
    state_->send(message, request.fields, request.body.text());
  } catch (const Closed&) {  // NOLINT(bugprone-empty-catch): an early refusal may be there to read
  }
  if (!state_->await(Socket::wait_read, wait))
    throw Refusal(faults::too_slow, "no response came in {:g} s", wait.count());
  wire::response_parser<wire::buffer_body> parser;
  Response response;
  state_->read_head(parser, response);
  response.status = static_cast<int>(parser.get().result_int());
  state_->read_body(parser, response, SIZE_MAX, [](std::size_t) {});
  return response;
}

}  // namespace feynjit::http
