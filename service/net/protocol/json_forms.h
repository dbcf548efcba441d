// The engine's types in JSON, as service/net/server/openapi.json describes them.
#pragma once

#include <optional>

#include <nlohmann/json.hpp>

#include "service/engine/summary.h"
#include "service/net/protocol/client_options.h"
#include "service/tools/tune/trial.h"

namespace feynjit::protocol {

using Json = nlohmann::json;

/// Throws UserError unless it is an object of modest depth.
Json parse_object(std::string_view text);
/// Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json);

/// Readers throw UserError, with the name, for a value of another type.
void check_members(const Json& object, std::string_view name, const std::vector<std::string_view>& known);
/// Null if it is absent.
const Json& member(const Json& object, const std::string& key);
const Json::array_t& read_list(const Json& value, std::string_view name);
const Json::object_t& read_object(const Json& value, std::string_view name);
std::string read_text(const Json& value, std::string_view name);
double read_real(const Json& value, std::string_view name);
std::int32_t read_integer(const Json& value, std::string_view name);
std::uint64_t read_count(const Json& value, std::string_view name, std::uint64_t most = UINT64_MAX);
bool read_flag(const Json& value, std::string_view name);

template <class Read>
auto read_optional(const Json& object, const std::string& key, const Read& read) {
  const Json& value = member(object, key);
  return value.is_null() ? std::nullopt : std::optional(read(value, key));
}

/// Of a request to load: the text of its `card`, or of a card for its `process` and `model`.
std::string read_card(const Json& load);
/// A number or a flag stands for its word. Null stands for no options.
OptionWords read_options(const Json& options);

Json json_of(const Schedule& schedule);
Json json_of(const Summary& summary);
Json json_of(const KernelInfo& kernel);
Json json_of(const Numbering& numbering);
Json json_of(const tune::Trial& trial);

/// Members that a later version may add are refused in a request, and skipped in a response.
Schedule read_schedule(const Json& json, bool is_request);
Numbering read_numbering(const Json& json);
Summary read_summary(const Json& json);
KernelInfo read_kernel(const Json& json);
tune::Trial read_trial(const Json& json);

}  // namespace feynjit::protocol
