// The arrays of an evaluate call, to and from binary bodies.
#pragma once

#include <functional>

#include "service/net/http/message.h"
#include "service/net/protocol/arrays.h"

namespace feynjit::remote {

/// Sends the events in as many requests as their size needs, and fills the results.
void transfer(const Events& events, const Results& results, const Extents& extents,
              std::size_t most_body_bytes, const std::function<http::Response(http::Request)>& send);

}  // namespace feynjit::remote
