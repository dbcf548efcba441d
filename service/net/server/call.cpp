#include "service/net/server/call.h"

#include "service/net/protocol/json_forms.h"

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
  if (call.loaded.is_permanent)
    throw Refusal(http::faults::permanent,
                  "this process is from the server's command line, and stays as it is; load one of your own");
  if (call.loaded.shared_revision)
    throw Refusal(http::faults::not_yours,
                  "this id can only read and evaluate; use the id that the load gave, or load a process of "
                  "your own");
  return *call.loaded.handle;
}

void require_right_to_end(const Call& call) {
  if (!call.has_token || call.loaded.is_permanent) changeable(call);
}

Use kernel_for(Call& call, Needs needs) {
  return call.loaded.handle->use(call.subprocess, needs, call.asker);
}

Recipe recipe_for(Call& call) { return call.loaded.handle->recipe(call.subprocess, call.asker); }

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
