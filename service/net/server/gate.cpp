#include "service/net/server/gate.h"

#include <array>

#include <unistd.h>

#include "ir/support/error.h"
#include "ir/support/text.h"
#include "service/net/http/address.h"
#include "service/net/http/refusal.h"

namespace feynjit::server {

using http::Refusal;

bool is_secret(std::string_view guess, std::string_view secret) {
  std::size_t difference = guess.size() ^ secret.size();
  for (std::size_t at = 0; at < guess.size(); ++at)
    difference |= static_cast<unsigned char>(guess[at] ^ secret[at % secret.size()]);
  return difference == 0;
}

Gate::Gate(std::string token, bool is_local, const std::string& host,
           const std::vector<std::string>& more_hosts)
    : token_(std::move(token)), is_local_(is_local) {
  if (!is_local && token_.empty())
    throw UserError({}, "other machines can reach {}, so a token is needed: give --token-file", host);
  if (!host.empty()) hosts_.insert(lower_case(host));
  for (const std::string& name : more_hosts) hosts_.insert(lower_case(name));
  if (std::array<char, 256> own{}; !is_local && gethostname(own.data(), own.size() - 1) == 0)
    hosts_.insert(lower_case(own.data()));
}

/// Any port will do, since a tunnel has its own. What counts is that no foreign site can own the name.
bool Gate::is_own(std::string_view authority) const {
  const std::optional<http::Host> host = http::Host::parse(authority);
  return host && (hosts_.contains(host->name) || (!is_local_ && host->is_numeric));
}

void Gate::check(const http::Request& request, bool is_open_to_all) const {
  const std::string host(request.field("host"));
  if (!is_own(host))
    throw Refusal(http::faults::foreign_site,
                  "the Host '{:.100}' is not this server; --allow-host adds a name", host);
  const std::string_view origin = request.field("origin"), site = request.field("sec-fetch-site");
  if (request.fields.contains("origin") && origin != "http://" + host && origin != "https://" + host)
    throw Refusal(http::faults::foreign_site, "requests from the foreign Origin '{:.100}' are refused",
                  origin);
  if (is_open_to_all) return;
  if (site == "cross-site" || site == "same-site")
    throw Refusal(http::faults::foreign_site, "requests from a foreign site are refused");
  const std::vector<std::string_view> words = split_words(request.field("authorization"));
  if (token_.empty() ||
      (words.size() == 2 && lower_case(words[0]) == "bearer" && is_secret(words[1], token_)))
    return;
  throw Refusal(http::faults::bad_token,
                "this server needs its token, as 'Authorization: Bearer TOKEN'; feynjit takes it from "
                "FEYNJIT_TOKEN or FEYNJIT_TOKEN_FILE");
}

}  // namespace feynjit::server
