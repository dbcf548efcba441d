#include "service/net/protocol/batch_forms.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ir/support/text.h"
#include "service/net/protocol/target.h"

namespace feynjit::protocol {
namespace {

using Names = std::vector<std::string_view>;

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

/// Of the member `parameters`, which has a list for each.
std::vector<std::string> parameter_names_in(const Json& parameters, std::size_t count) {
  std::vector<std::string> names;
  if (parameters.is_null()) return names;
  if (!parameters.is_object()) throw UserError({}, "parameters must be an object with a list for each name");
  for (const auto& item : parameters.items()) {
    if (const std::size_t size = read_list(item.value(), "each of parameters").size(); size != count)
      throw UserError({}, "the parameter '{:.40}' has {} entries, and there are {} events", item.key(), size,
                      count);
    names.push_back(item.key());
  }
  return names;
}

void read_parameters(const Json& parameters, const Array& array) {
  for (std::size_t place = 0; const Json& list : parameters) {
    for (std::size_t event = 0; event < list.size(); ++event)
      reinterpret_cast<double*>(array.row(event))[place] = number_of(list[event], "a parameter");
    ++place;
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

std::vector<Array> outputs_in(const Json& list) {
  if (list.is_null()) return pick(outputs_of({}, {}), Names{"values", "status"});
  std::vector<std::string> names;
  for (const Json& name : read_list(list, "outputs")) names.push_back(read_text(name, "an output"));
  return pick(outputs_of({}, {}), Names(names.begin(), names.end()));
}

}  // namespace

Batch read_binary_batch(const http::Request& request, std::size_t legs) {
  const http::Fields query = request.query();
  if (!query.contains("events")) throw UserError({}, "a binary request needs ?events=N");
  const auto names_in = [&query](const char* key, Names otherwise) {
    const auto found = query.find(key);
    return found == query.end() || found->second.empty() ? std::move(otherwise) : split(found->second, ',');
  };
  Names inputs = names_in("inputs", {});
  inputs.insert(inputs.begin(), "momenta");
  const Names named = names_in("parameters", {});
  const std::vector<std::string> parameters(named.begin(), named.end());
  if (!named.empty() && std::ranges::count(inputs, "parameters") == 0) inputs.emplace_back("parameters");
  Batch batch{count_in(query, "events", 0, 0, most_events),
              static_cast<std::int32_t>(count_in(query, "first_number", 1, 0, 1)),
              pick(inputs_of({.parameter_names = parameters}, {.legs = legs}), inputs),
              pick(outputs_of({}, {}), names_in("outputs", {"values"})), parameters};
  if (const std::size_t bytes = body_bytes(batch.inputs, batch.count); request.body.size() != bytes) {
    throw UserError({}, "the body has {} bytes, and {} events of {} legs with {} take {}",
                    request.body.size(), batch.count, legs, fmt::join(inputs, ", "), bytes);
  }
  lay_out(batch.inputs, batch.count, request.body.data());
  return batch;
}

Batch read_json_batch(const Json& json, std::size_t legs, http::Bytes& memory) {
  Batch batch{.count = read_list(member(json, "momenta"), "momenta").size(),
              .outputs = outputs_in(member(json, "outputs"))};
  batch.parameter_names = parameter_names_in(member(json, "parameters"), batch.count);
  Names known = {"outputs", "first_number", "parameters"};
  for (const Array& array : inputs_of({.parameter_names = batch.parameter_names}, {.legs = legs})) {
    known.push_back(array.name);
    if (!member(json, std::string(array.name)).is_null()) batch.inputs.push_back(array);
  }
  check_members(json, "a batch", known);
  if (const Json& first = member(json, "first_number"); !first.is_null())
    batch.first_number = static_cast<std::int32_t>(read_count(first, "first_number", 1));

  memory.resize(body_bytes(batch.inputs, batch.count));
  lay_out(batch.inputs, batch.count, memory.data());
  for (const Array& array : batch.inputs) {
    if (array.name == "parameters") {
      read_parameters(member(json, "parameters"), array);
      continue;
    }
    const Json::array_t& list = read_list(member(json, std::string(array.name)), array.name);
    if (list.size() != batch.count)
      throw UserError({}, "{} has {} entries, and there are {} events", array.name, list.size(), batch.count);
    read_array(list, array);
  }
  return batch;
}

std::string json_text(std::span<const Array> arrays, std::size_t count) {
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
  return text;
}

std::size_t json_bytes(std::span<const Array> arrays, std::size_t count) {
  // Each with its comma.
  constexpr std::size_t of_a_double = 26, of_an_integer = 12, of_brackets = 4;
  std::size_t bytes = 0;
  for (const Array& array : arrays)
    bytes +=
        count * (array.width * (array.entry == Entry::float64 ? of_a_double : of_an_integer) + of_brackets);
  return bytes;
}

}  // namespace feynjit::protocol
