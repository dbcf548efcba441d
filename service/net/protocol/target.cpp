#include "service/net/protocol/target.h"

#include "service/engine/frontend/words.h"

namespace feynjit::protocol {
namespace {

constexpr std::string_view before_id = "/v1/processes/", before_subprocess = "/subprocesses/";

/// Takes `prefix`, and the segment after it, from the front of the path.
std::optional<std::string_view> take_segment(std::string_view& path, std::string_view prefix) {
  if (!path.starts_with(prefix)) return std::nullopt;
  const std::string_view segment = path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size());
  path.remove_prefix(prefix.size() + segment.size());
  return segment;
}

}  // namespace

PathParts split_path(std::string_view path) {
  const auto id = take_segment(path, before_id);
  const auto subprocess = id ? take_segment(path, before_subprocess) : std::nullopt;
  return {id, subprocess, path};
}

std::string path_of_process(std::string_view id) { return fmt::format("{}{}", before_id, id); }

std::string path_of_subprocess(std::string_view id, std::size_t subprocess) {
  return fmt::format("{}{}{}{}", before_id, id, before_subprocess, subprocess);
}

std::uint64_t count_in(const http::Fields& query, const std::string& key, std::uint64_t otherwise,
                       std::uint64_t least, std::uint64_t most) {
  return query.contains(key) ? parse_in_range(key, query.at(key), least, most) : otherwise;
}

}  // namespace feynjit::protocol
