#include "service/net/http/address.h"

#include <boost/url/parse.hpp>
#include <boost/version.hpp>
#if BOOST_VERSION < 108300
#include <boost/url/src.hpp>  // later versions come only as a compiled library
#endif

#include "ir/support/error.h"
#include "ir/support/text.h"

namespace feynjit::http {

namespace urls = boost::urls;

Address Address::parse(std::string_view url) {
  constexpr std::string_view local = "unix:";
  if (url.starts_with(local) && url.size() > local.size())
    return {.path = std::string(url.substr(local.size()))};
  if (url.starts_with("https://"))
    throw UserError({}, "server: https is not supported; reach the server through a tunnel, such as ssh -L");
  // Before parsing, since a malformed URL is repeated below.
  if (url.find_first_of("@?") != std::string_view::npos)
    throw UserError({}, "server: a token does not go in the URL; set FEYNJIT_TOKEN or FEYNJIT_TOKEN_FILE");
  if (const auto parts = urls::parse_absolute_uri(url);
      parts && parts->scheme_id() == urls::scheme::http && parts->segments().empty()) {
    const std::string host(parts->encoded_host_address());
    const std::optional<int> port = parts->has_port() ? parse_int(parts->port()) : 80;
    if (!host.empty() && port >= 1 && port <= UINT16_MAX) return {host, static_cast<std::uint16_t>(*port)};
  }
  throw UserError({}, "server: '{}' is neither http://HOST:PORT nor unix:PATH", url);
}

std::string Address::url() const { return path.empty() ? "http://" + authority() : "unix:" + path; }

std::string Address::authority() const {
  if (!path.empty()) return "localhost";
  return fmt::format("{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", port);
}

std::optional<Host> Host::parse(std::string_view authority) {
  const auto parts = urls::parse_authority(authority);
  if (!parts || parts->has_userinfo()) return std::nullopt;
  return Host{lower_case(std::string(parts->encoded_host_address())),
              parts->host_type() == urls::host_type::ipv4 || parts->host_type() == urls::host_type::ipv6};
}

}  // namespace feynjit::http
