// What the files of routes share.
#pragma once

#include "service/protocol/json_forms.h"
#include "service/server/routes.h"

namespace feynjit::server {

/// Throws unless the request is JSON or empty, and there is memory to parse it.
protocol::Json json_body(Call& call);
/// Of the subprocess that the path names.
Use kernel_for(const Call& call, Kind kind = {});
std::uint64_t count_in(const http::Fields& query, const std::string& key, std::uint64_t otherwise,
                       std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);
/// Counts memory for an answer. Throws a Refusal if it would be too large.
void reserve_answer(Call& call, std::size_t bytes);

http::Response evaluate(Call& call);
http::Response random_events(Call& call);

}  // namespace feynjit::server
