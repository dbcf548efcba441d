// The routes that carry events.
#include <cmath>
#include <cstring>

#include "ir/support/text.h"
#include "service/core/job_arrays.h"
#include "service/frontend/phase_space.h"
#include "service/frontend/words.h"
#include "service/server/log.h"
#include "service/server/route_parts.h"

namespace feynjit::server {
namespace {

using namespace protocol;
using Names = std::vector<std::string_view>;

/// With more, sizes could overflow. No body is that large.
constexpr std::uint64_t most_events = 1U << 28U;
/// The most that the text of a double takes, with its comma.
constexpr std::size_t characters_of_a_number = 26;

bool has(const Names& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

Extents legs_of(const Call& call) {
  const SubprocessInfo& info = call.loaded.handle->card->process.subprocesses()[call.subprocess];
  return {.legs = info.incoming.size() + info.outgoing.size()};
}

Kind kind_for(Batch batch, const Names& outputs, const Options& options) {
  // Only whether each array is there counts.
  double any = 0;
  batch.outputs = pick(outputs_of({}, {}), outputs);
  for (Array& array : batch.outputs) array.data = reinterpret_cast<char*>(&any);
  for (Array& array : batch.inputs) array.data = reinterpret_cast<char*>(&any);
  const Events events = batch.events(0, 0);
  const Results results = batch.results(0);
  if (results.orders != nullptr && !options.split_orders)
    throw UserError({}, "the output `orders` needs a process that was loaded with the option `orders`");
  if (results.at_helicity != nullptr && events.helicity == nullptr)
    throw UserError({}, "the output `at_helicity` needs the input `helicity`");
  const Detail detail = detail_for(events, results);
  return {detail, results.errors != nullptr, results.orders != nullptr && detail != Detail::value};
}

std::size_t json_bytes(std::span<const Array> arrays, std::size_t count) {
  std::size_t bytes = 0;
  for (const Array& array : arrays)
    bytes += count * (array.width * (array.entry == Entry::float64 ? characters_of_a_number : 12) + 4);
  return bytes;
}

/// A process that never runs, with the handle's masses.
Process with_masses(Handle& handle) {
  Process process(handle.card->process, handle.card->process.options());
  process.set_parameters(*handle.parameters());
  return process;
}

/// As the library does with a handle's first event.
void inspect_momenta(const Call& call, const Batch& batch) {
  Handle& handle = *call.loaded.handle;
  if (batch.count == 0 || handle.has_inspected_momenta) return;
  KinematicCheck().inspect({batch.events(0, 1).momenta, batch.inputs[0].width},
                           external_masses(with_masses(handle), call.subprocess), {});
  handle.has_inspected_momenta = true;
}

/// Gives the batch its outputs, and returns them as a binary body.
http::Bytes run(Call& call, Batch& batch, Names outputs, bool is_json) {
  inspect_momenta(call, batch);
  const Handle& handle = *call.loaded.handle;
  const Use use = kernel_for(call, kind_for(batch, outputs, handle.options));
  const std::size_t asked = outputs.size();
  for (const std::string_view always : {"values", "status"}) {
    if (!has(outputs, always)) outputs.push_back(always);
  }
  batch.outputs = pick(outputs_of({}, use.kernel->extents(use.caller)), outputs);
  const std::span answer(batch.outputs.data(), asked);
  reserve_answer(call, is_json ? json_bytes(answer, batch.count) : body_bytes(answer, batch.count));

  http::Bytes body;
  body.resize(body_bytes(batch.outputs, batch.count));
  std::fill_n(body.data(), body.size(), 0);
  lay_out(batch.outputs, batch.count, body.data());
  use.kernel->evaluate(batch, use.caller);
  body.resize(body_bytes(answer, batch.count));
  batch.outputs.resize(asked);
  return body;
}

http::Response evaluate_binary(Call& call) {
  const http::Fields query = call.exchange.request.query();
  if (!query.contains("events")) throw UserError({}, "a binary request needs ?events=N");
  const auto names_in = [&query](const char* key, Names otherwise) {
    const auto found = query.find(key);
    return found == query.end() || found->second.empty() ? std::move(otherwise) : split(found->second, ',');
  };
  Names inputs = names_in("inputs", {});
  inputs.insert(inputs.begin(), "momenta");
  const Extents extents = legs_of(call);
  Batch batch{count_in(query, "events", 0, 0, most_events),
              static_cast<std::int32_t>(count_in(query, "first_number", 1, 0, 1)),
              pick(inputs_of({}, extents), inputs)};
  const http::Bytes& given = call.exchange.request.body;
  if (const std::size_t bytes = body_bytes(batch.inputs, batch.count); given.size() != bytes) {
    throw UserError({}, "the body has {} bytes, and {} events of {} legs with {} take {}", given.size(),
                    batch.count, extents.legs, fmt::join(inputs, ", "), bytes);
  }
  lay_out(batch.inputs, batch.count, given.data());
  http::Response response(200, binary_type, run(call, batch, names_in("outputs", {"values"}), false));
  std::string& widths = response.fields["Feynjit-Widths"];
  for (const Array& array : batch.outputs)
    widths += (widths.empty() ? "" : ",") + std::to_string(array.width);
  return response;
}

/// JSON has no other way to say NaN.
double number_of(const Json& value, std::string_view name) {
  return value.is_null() ? NAN : read_real(value, name);
}

void read_momenta(const Json& event, std::size_t legs, double* row) {
  if (read_list(event, "each event of momenta").size() != legs)
    throw UserError({}, "an event has {} momenta, and the subprocess has {} legs", event.size(), legs);
  for (const Json& momentum : event) {
    if (read_list(momentum, "a momentum").size() != 4)
      throw UserError({}, "a momentum must be [E, px, py, pz]");
    for (const Json& component : momentum) *row++ = number_of(component, "a component of a momentum");
  }
}

void read_array(const Json::array_t& list, const Array& array) {
  for (std::size_t event = 0; event < list.size(); ++event) {
    if (array.entry == Entry::int32) {
      *reinterpret_cast<std::int32_t*>(array.row(event)) = read_integer(list[event], array.name);
    } else if (auto* row = reinterpret_cast<double*>(array.row(event)); array.has_rows) {
      read_momenta(list[event], array.width / 4, row);
    } else {
      *row = number_of(list[event], array.name);
    }
  }
}

void write_entry(std::string& text, Entry entry, const char* place) {
  if (entry != Entry::float64) {
    text += std::to_string(entry == Entry::uint8 ? *reinterpret_cast<const std::uint8_t*>(place)
                                                 : *reinterpret_cast<const std::int32_t*>(place));
  } else if (const double value = *reinterpret_cast<const double*>(place); std::isfinite(value)) {
    // "-0" would be read as an integer, and lose its sign.
    fmt::format_to(std::back_inserter(text), "{}{}", value, value == 0 ? ".0" : "");
  } else {
    text += "null";
  }
}

/// As nested lists with these lengths.
void write_lists(std::string& text, std::span<const std::size_t> shape, Entry entry, const char*& place) {
  if (shape.empty()) return write_entry(text, entry, std::exchange(place, place + static_cast<int>(entry)));
  text += '[';
  for (std::size_t k = 0; k < shape[0]; ++k) {
    if (k > 0) text += ',';
    write_lists(text, shape.subspan(1), entry, place);
  }
  text += ']';
}

http::Response json_response(std::span<const Array> arrays, std::size_t count) {
  std::string text = "{";
  for (const Array& array : arrays) {
    std::vector<std::size_t> shape = {count};
    if (array.has_rows) shape.push_back(array.width);
    if (array.name == "momenta") shape = {count, array.width / 4, 4};
    text += fmt::format("{}\"{}\":", text.size() > 1 ? "," : "", array.name);
    const char* place = array.data;
    write_lists(text, shape, array.entry, place);
  }
  text += '}';
  return {200, json_type, http::Bytes(text)};
}

http::Response evaluate_json(Call& call) {
  if (!call.exchange.request.query().empty()) throw UserError({}, "only a binary batch has a query");
  const Json json = json_body(call);
  Batch batch{.count = read_list(member(json, "momenta"), "momenta").size()};
  Names known = {"outputs", "first_number"};
  for (const Array& array : inputs_of({}, legs_of(call))) {
    known.push_back(array.name);
    if (!member(json, std::string(array.name)).is_null()) batch.inputs.push_back(array);
  }
  check_members(json, "a batch", known);
  if (json.contains("first_number"))
    batch.first_number = static_cast<std::int32_t>(read_count(json["first_number"], "first_number", 1));

  http::Bytes inputs;
  inputs.resize(body_bytes(batch.inputs, batch.count));
  lay_out(batch.inputs, batch.count, inputs.data());
  for (const Array& array : batch.inputs) {
    const Json::array_t& list = read_list(member(json, std::string(array.name)), array.name);
    if (list.size() != batch.count)
      throw UserError({}, "{} has {} entries, and there are {} events", array.name, list.size(), batch.count);
    read_array(list, array);
  }
  std::vector<std::string> outputs = {"values", "status"};
  if (json.contains("outputs")) {
    outputs.clear();
    for (const Json& name : read_list(json["outputs"], "outputs"))
      outputs.push_back(read_text(name, "an output"));
  }
  const http::Bytes results = run(call, batch, {outputs.begin(), outputs.end()}, true);
  return json_response(batch.outputs, batch.count);
}

}  // namespace

http::Response evaluate(Call& call) {
  const Warnings warnings;
  http::Response response =
      call.exchange.request.content_type() == binary_type ? evaluate_binary(call) : evaluate_json(call);
  if (!warnings.lines.empty()) response.fields["Feynjit-Warning"] = escaped(warnings.lines.front());
  return response;
}

http::Response random_events(Call& call) {
  const http::Fields query = call.exchange.request.query();
  const std::size_t count = count_in(query, "events", 1, 0, most_events);
  std::vector<Array> arrays = pick(inputs_of({}, legs_of(call)), Names{"momenta", "alpha_s"});
  reserve_answer(call, json_bytes(arrays, count));
  std::vector<double> numbers(body_bytes(arrays, count) / sizeof(double));
  lay_out(arrays, count, reinterpret_cast<char*>(numbers.data()));

  Process process = with_masses(*call.loaded.handle);
  const double energy = query.contains("energy") ? parse_positive("energy", query.at("energy"))
                                                 : usual_energy(process, call.subprocess);
  process.random_events(call.subprocess,
                        {count, count_in(query, "first", 0), count_in(query, "seed", 1), energy},
                        Memory::host, numbers.data(), reinterpret_cast<double*>(arrays[1].data));
  return json_response(arrays, count);
}

}  // namespace feynjit::server
