#pragma once

#include <string>
#include <string_view>

namespace feynjit::server {

/// The OpenAPI document: openapi.json, with the arrays, knobs, options and stages of the engine's own tables.
std::string complete_description(std::string_view outline);

}  // namespace feynjit::server
