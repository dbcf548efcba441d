// One request on its way through a route, and what all routes do with it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "service/net/http/listener.h"
#include "service/net/server/context.h"

namespace feynjit::server {

constexpr std::string_view plain_text = "text/plain; charset=utf-8";

struct Call {
  Context& context;
  http::Exchange& exchange;
  Asker asker;
  bool has_token = false;
  std::string_view route = "unknown";  ///< the operation's name
  Found loaded;                        ///< if the path names one
  std::size_t subprocess = 0;
};

/// Throws unless the request is JSON or empty, and there is memory to parse it.
nlohmann::json json_body(Call& call);
/// The handle that the path names. Throws a Refusal unless the id is its maker's.
Handle& changeable(const Call& call);
/// For an unload or the end of a tuning. Neither can go unnoticed, so the token allows them under any id.
void require_right_to_end(const Call& call);
/// Of the subprocess that the path names.
Use kernel_for(Call& call, Needs needs = {});
Recipe recipe_for(Call& call);

http::Response respond(const nlohmann::json& json, int status = 200);
/// Counts memory for an answer. Throws a Refusal if it would be too large.
void reserve_answer(Call& call, std::size_t bytes);

}  // namespace feynjit::server
