#include "service/net/http/socket.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <vector>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "ir/support/error.h"
#include "ir/support/text.h"

namespace feynjit::http {
namespace {

constexpr int connect_milliseconds = 10'000;

struct Endpoint {
  union {
    sockaddr_storage storage{};
    sockaddr any;
    sockaddr_un local;
    sockaddr_in v4;
    sockaddr_in6 v6;
  };
  socklen_t size = sizeof(sockaddr_un);
};

std::string reason(int error) { return std::generic_category().message(error); }

/// IPv4 comes first, so that both sides mean the same by "localhost".
std::vector<Endpoint> resolve(const Address& address) {
  std::vector<Endpoint> endpoints;
  if (!address.path.empty()) {
    sockaddr_un& local = endpoints.emplace_back().local;
    if (address.path.size() >= sizeof local.sun_path)
      throw UserError({address.path}, "a socket's path may have {} bytes at most", sizeof local.sun_path - 1);
    local.sun_family = AF_UNIX;
    address.path.copy(local.sun_path, address.path.size());
    return endpoints;
  }
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (const int error =
          getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &list))
    throw UserError({}, "cannot find the host '{}': {}", address.host, gai_strerror(error));
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    Endpoint& endpoint =
        *endpoints.emplace(entry->ai_family == AF_INET ? endpoints.begin() : endpoints.end());
    std::memcpy(&endpoint.storage, entry->ai_addr, endpoint.size = entry->ai_addrlen);
  }
  freeaddrinfo(list);
  return endpoints;
}

Descriptor open_socket(const Endpoint& endpoint) {
  return Descriptor(socket(endpoint.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

void set_option(const Descriptor& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

/// Short messages go out at once, and a peer that has vanished is noticed within two minutes.
void prepare(const Descriptor& socket) {
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 10);
}

/// The number of the error, or zero.
int try_to_connect(const Descriptor& socket, const Endpoint& endpoint) {
  if (socket.get() >= 0 && connect(socket.get(), &endpoint.any, endpoint.size) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  pollfd wanted{socket.get(), POLLOUT};
  if (TEMP_FAILURE_RETRY(poll(&wanted, 1, connect_milliseconds)) <= 0) return ETIMEDOUT;
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

}  // namespace

Address Address::parse(std::string_view url) {
  constexpr std::string_view local = "unix:", plain = "http://";
  constexpr std::string_view of_a_host = "abcdefghijklmnopqrstuvwxyz0123456789-._:%";
  if (url.starts_with(local) && url.size() > local.size())
    return {.path = std::string(url.substr(local.size()))};
  if (url.starts_with("https://"))
    throw UserError({}, "server: https is not supported; reach the server through a tunnel, such as ssh -L");
  if (url.find_first_of("@?") != std::string_view::npos)
    throw UserError({}, "server: a token does not go in the URL; set FEYNJIT_TOKEN or FEYNJIT_TOKEN_FILE");
  std::string_view host = url.starts_with(plain) ? url.substr(plain.size()) : "";
  if (host.ends_with('/')) host.remove_suffix(1);
  std::optional<int> port = 80;
  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    port = parse_int(host.substr(colon + 1));
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty() || lower_case(host).find_first_not_of(of_a_host) != std::string::npos || port < 1 ||
      port > UINT16_MAX)
    throw UserError({}, "server: '{}' is neither http://HOST:PORT nor unix:PATH", url);
  return {std::string(host), static_cast<std::uint16_t>(*port)};
}

std::string Address::url() const { return path.empty() ? "http://" + authority() : "unix:" + path; }

std::string Address::authority() const {
  if (!path.empty()) return "localhost";
  return fmt::format("{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", port);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor connect_to(const Address& address) {
  int error = 0;
  for (const Endpoint& endpoint : resolve(address)) {
    Descriptor socket = open_socket(endpoint);
    error = try_to_connect(socket, endpoint);
    if (error != 0) continue;
    prepare(socket);
    return socket;
  }
  throw SystemError("cannot reach the server at {}: {}", address.url(), reason(error));
}

bool is_local(const Address& address) {
  const Endpoint endpoint = resolve(address).front();
  if (endpoint.any.sa_family == AF_INET) return ntohl(endpoint.v4.sin_addr.s_addr) >> 24U == IN_LOOPBACKNET;
  return endpoint.any.sa_family == AF_UNIX || IN6_IS_ADDR_LOOPBACK(&endpoint.v6.sin6_addr);
}

ListeningSocket::ListeningSocket(Address address) : address_(std::move(address)) {
  Endpoint endpoint = resolve(address_).front();
  socket_ = open_socket(endpoint);
  if (address_.path.empty()) {
    set_option(socket_, SOL_SOCKET, SO_REUSEADDR, 1);
  } else {
    std::error_code absent;
    if (std::filesystem::is_socket(address_.path, absent) &&
        try_to_connect(open_socket(endpoint), endpoint) == ECONNREFUSED) {
      unlink(address_.path.c_str());
    }
    // On Linux the file is made with the socket's own mode.
    fchmod(socket_.get(), S_IRUSR | S_IWUSR);
  }
  if (bind(socket_.get(), &endpoint.any, endpoint.size) != 0 || listen(socket_.get(), SOMAXCONN) != 0)
    throw SystemError("cannot listen at {}: {}", address_.url(), reason(errno));
  if (!address_.path.empty()) return;
  getsockname(socket_.get(), &endpoint.any, &endpoint.size);
  address_.port = ntohs(endpoint.any.sa_family == AF_INET ? endpoint.v4.sin_port : endpoint.v6.sin6_port);
}

Descriptor ListeningSocket::accept() const {
  Descriptor socket(accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (socket.get() >= 0) prepare(socket);
  return socket;
}

void ListeningSocket::close() {
  if (socket_.get() >= 0 && !address_.path.empty()) unlink(address_.path.c_str());
  socket_ = Descriptor();
}

}  // namespace feynjit::http
