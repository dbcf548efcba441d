// Finds the route of a request, among those of openapi.json and the page's files.
#pragma once

#include "service/net/server/call.h"

namespace feynjit::server {

/// Throws UserError for a fault in the request, and a Refusal for one with another status than 400.
http::Response dispatch(Call& call);
/// The page, and what tells nothing about the clients.
bool is_open_to_all(std::string_view path);
http::Response error_response(http::Fault fault, std::string_view reason);

}  // namespace feynjit::server
