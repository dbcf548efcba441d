// The target for what server and client read of each other, once Beast has taken a message apart.
// An input is a target or a URL on its first line, then a field on each, an empty line, and the body.
#include "ir/support/text.h"
#include "service/net/http/address.h"
#include "service/net/http/refusal.h"
#include "service/net/protocol/batch_forms.h"
#include "service/net/protocol/target.h"
#include "service/net/server/gate.h"
#include "tests/fuzz/targets.h"

namespace feynjit::fuzz {
namespace {

using namespace protocol;

constexpr std::size_t legs = 2;

http::Request request_of(std::string_view input) {
  http::Request request{.target = std::string(take_line(input))};
  for (std::string_view line; !(line = take_line(input)).empty();) {
    const std::size_t colon = std::min(line.find(':'), line.size() - 1);
    request.fields[std::string(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  request.body.append(input);
  return request;
}

void pass_gate(const http::Request& request, bool is_local) {
  const std::string token = "0123456789abcdef";
  server::Gate(token, is_local, "gpu1", {}).check(request, false);
  FJ_CHECK(trim(request.field("authorization")).ends_with(token));
}

void read_url(std::string_view url) {
  const http::Address address = http::Address::parse(url), again = http::Address::parse(address.url());
  FJ_CHECK(again.host == address.host && again.port == address.port && again.path == address.path);
}

/// Printing reads every entry.
void print_inputs(const Batch& batch) {
  const std::string text = json_text(batch.inputs, batch.count);
  http::Bytes memory;
  const Batch again = read_json_batch(parse_object(text), legs, memory);
  FJ_CHECK(json_text(again.inputs, again.count) == text);
}

void read_load(const Json& json) {
  read_card(json);
  const OptionWords words = client_options(with_client_options({}, read_options(member(json, "options"))));
  FJ_CHECK(accepts([&] { FJ_CHECK(client_options(with_client_options({}, words)) == words); }) == 1);
}

/// What was read must come back the same from its own text.
void read_twice(const Json& json, const auto& read) {
  const std::string text = to_text(json_of(read(json)));
  FJ_CHECK(accepts([&] { FJ_CHECK(to_text(json_of(read(parse_object(text)))) == text); }) == 1);
}

/// The path picks the reader, of a request or of an answer.
void read_body(const http::Request& request) {
  const std::string_view route = split_path(request.path()).rest;
  if (request.content_type() == binary_type) return print_inputs(read_binary_batch(request, legs));
  const Json json = parse_object(request.body.text());
  if (http::Bytes memory; route == "/evaluate") return print_inputs(read_json_batch(json, legs, memory));
  if (route == processes_path) return read_load(json);
  if (route == "/schedule")
    return read_twice(json, [](const Json& each) { return read_schedule(each, true); });
  if (route == "/numbering") return read_twice(json, protocol::read_numbering);
  if (route == "/compile") return read_twice(json, read_kernel);
  if (route == "/tuning") return read_twice(json, read_trial);
  read_twice(json, read_summary);
}

}  // namespace

int requests(std::string_view input, const Places& /*places*/) {
  const http::Request request = request_of(input);
  return accepts<http::Refusal>([&] { pass_gate(request, true); }) +
         accepts<http::Refusal>([&] { pass_gate(request, false); }) +
         accepts([&] { read_url(request.target); }) + accepts([&] { read_body(request); });
}

}  // namespace feynjit::fuzz
