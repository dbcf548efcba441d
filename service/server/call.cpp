#include "service/server/call.h"

#include "service/protocol/json_forms.h"

namespace feynjit::server {

using namespace protocol;
using http::Refusal;

Json json_body(Call& call) {
  // What the most wasteful text grows to.
  constexpr std::size_t growth = 32;
  const http::Request& request = call.exchange.request;
  if (request.body.size() == 0) return Json::object();
  if (request.content_type() != json_type)
    throw Refusal(http::faults::bad_type, "the Content-Type must be {}", json_type);
  call.exchange.reserve(growth * request.body.size());
  return parse_object(request.body.text());
}

Handle& changeable(const Call& call) {
  if (!call.loaded.is_permanent) return *call.loaded.handle;
  throw Refusal(http::faults::permanent,
                "this process is from the server's command line, and stays as it is; load one of your own");
}

Use kernel_for(const Call& call, Kind kind) {
  Use use = call.loaded.handle->use(call.subprocess, kind);
  use.caller.check_presence = [connection = call.exchange.connection] {
    if (connection->peer_has_left()) throw http::Closed();
  };
  return use;
}

http::Response respond(const Json& json, int status) {
  return {status, json_type, http::Bytes(to_text(json))};
}

void reserve_answer(Call& call, std::size_t bytes) {
  if (const std::size_t most = call.context.settings.max_body_bytes(); bytes > most)
    throw Refusal(http::faults::body_too_large,
                  "the answer could have {} bytes, and the limit is {}; ask for less at a time", bytes, most);
  call.exchange.reserve(bytes);
}

}  // namespace feynjit::server
