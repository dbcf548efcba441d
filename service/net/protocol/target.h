// The parts of a request's target, and the revision that goes with it.
#pragma once

#include <cstdint>
#include <optional>

#include "service/net/http/message.h"

namespace feynjit::protocol {

constexpr std::string_view health_path = "/v1/health", processes_path = "/v1/processes";

/// An answer names in it the revision of the handle that it was made with, and a request may insist on one.
constexpr std::string_view revision_field = "Feynjit-Revision";

/// Of a path such as /v1/processes/ID/subprocesses/N/rest, as far as it goes.
struct PathParts {
  std::optional<std::string_view> id, subprocess;
  std::string_view rest;
};

PathParts split_path(std::string_view path);
std::string path_of_process(std::string_view id);
std::string path_of_subprocess(std::string_view id, std::size_t subprocess);

/// Throws UserError unless it is absent, or a whole number within the limits.
std::uint64_t count_in(const http::Fields& query, const std::string& key, std::uint64_t otherwise,
                       std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);

}  // namespace feynjit::protocol
