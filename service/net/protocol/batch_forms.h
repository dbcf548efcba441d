// A batch as a server reads it, in either form, and its answer in JSON.
#pragma once

#include "service/net/http/message.h"
#include "service/net/protocol/arrays.h"
#include "service/net/protocol/json_forms.h"

namespace feynjit::protocol {

/// With more, sizes could overflow. No body is that large.
constexpr std::uint64_t most_events = 1U << 28U;

/// Both throw UserError. The outputs are those asked for, as yet with neither widths nor memory.
/// The inputs point into the request's body.
Batch read_binary_batch(const http::Request& request, std::size_t legs);
/// The inputs point into `memory`.
Batch read_json_batch(const Json& json, std::size_t legs, http::Bytes& memory);

/// An object with a list for each array.
std::string json_text(std::span<const Array> arrays, std::size_t count);
/// The most that those lists can take.
std::size_t json_bytes(std::span<const Array> arrays, std::size_t count);

}  // namespace feynjit::protocol
