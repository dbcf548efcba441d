#include "service/net/protocol/json_forms.h"

#include <climits>

#include "ir/support/text.h"
#include "service/engine/frontend/words.h"

namespace feynjit::protocol {
namespace {

/// Copying and printing a value recurse.
void check_depth(std::string_view text) {
  constexpr int deepest = 16;
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') is_quoted = !is_quoted;
    if (!is_quoted) depth += c == '[' || c == '{' ? 1 : (c == ']' || c == '}' ? -1 : 0);
    if (depth > deepest) throw UserError({}, "the JSON is nested over {} deep", deepest);
  }
}

void require(bool condition, std::string_view name, std::string_view kind) {
  if (!condition) throw UserError({}, "{} must be {}", name, kind);
}

/// Visitors get a key and a member, and then its words or its largest value.
auto as_members(const auto& visit) {
  return [&visit](const Knob& knob, auto& member, const auto& words) {
    visit(json_key(knob.key).c_str(), member, words);
  };
}

void for_each_member(LaunchShape& shape, const auto& visit) { for_each_shape_knob(shape, as_members(visit)); }
void for_each_member(Schedule& schedule, const auto& visit) { for_each_knob(schedule, as_members(visit)); }

void for_each_member(Summary& summary, const auto& visit) {
  visit("helicities", summary.helicities);
  visit("colour_flows", summary.colour_flows);
  visit("denominator", summary.denominator);
  visit("groups", summary.groups);
  visit("fusion", summary.fusion, fusion_words());
  visit("unrolled", summary.unrolled);
  visit("tuned", summary.tuned);
  for_each_member(summary.shape, visit);
  visit("launches", summary.launches);
  visit("currents", summary.currents);
  visit("stored_currents", summary.stored_currents);
  visit("operations", summary.operations);
  visit("squared_orders", summary.squared_orders);
}

void for_each_member(KernelInfo& kernel, const auto& visit) {
  visit("device", kernel.device);
  visit("colour_sum", kernel.colour_sum, colour_sum_words());
  visit("graphs", kernel.graphs);
}

void for_each_member(tune::Trial& trial, const auto& visit) {
  visit("events_per_second", trial.rate);
  visit("on_curve", trial.is_on_curve);
  visit("rounds", trial.rounds);
  visit("fusion", trial.summary.fusion, fusion_words());
  visit("unrolled", trial.summary.unrolled);
  for_each_member(trial.summary.shape, visit);
}

template <class Struct>
Json write_members(Struct value) {
  Json json;
  for_each_member(value,
                  [&]<class T>(const char* key, const T& entry, [[maybe_unused]] const auto&... words) {
                    if constexpr (std::is_enum_v<T>) {
                      json[key] = (words.word_for(entry), ...);
                    } else {
                      json[key] = entry;
                    }
                  });
  return json;
}

void read_entry(const Json& given, const char* key, bool& entry) { entry = read_flag(given, key); }
void read_entry(const Json& given, const char* key, double& entry) { entry = read_real(given, key); }
void read_entry(const Json& given, const char* key, std::string& entry) { entry = read_text(given, key); }

template <std::integral Number>
void read_entry(const Json& given, const char* key, Number& entry, Counts<Number> counts = {}) {
  entry = given == "auto" ? 0 : static_cast<Number>(read_count(given, key, counts.most));
}

template <class Value>
void read_entry(const Json& given, const char* key, Value& entry, const Words<Value>& words) {
  entry = words.parse(key, read_text(given, key));
}

template <class Value>
void read_entry(const Json& given, const char* key, std::vector<Value>& entries) {
  for (const Json& each : read_list(given, key)) read_entry(each, key, entries.emplace_back());
}

template <class Struct>
Struct read_members(const Json& json) {
  Struct value;
  for_each_member(value, [&](const char* key, auto& entry, const auto&... more) {
    if (const Json& given = member(json, key); !given.is_null()) read_entry(given, key, entry, more...);
  });
  return value;
}

std::vector<int> read_integers(const Json& list, std::string_view name) {
  std::vector<int> numbers;
  for (const Json& value : read_list(list, name)) numbers.push_back(read_integer(value, name));
  return numbers;
}

template <class Pair>
std::vector<Pair> read_pairs(const Json& list, std::string_view name) {
  std::vector<Pair> pairs;
  for (const Json& value : read_list(list, name)) {
    const std::vector<int> numbers = read_integers(value, name);
    require(numbers.size() == 2, name, "made of pairs");
    pairs.emplace_back(Pair(numbers[0], numbers[1]));
  }
  return pairs;
}

}  // namespace

Json parse_object(std::string_view text) {
  check_depth(text);
  try {
    Json json = Json::parse(text);
    require(json.is_object(), "the body", "a JSON object");
    return json;
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw UserError({}, "the body is not JSON:{:.200}", reason.substr(reason.find(']') + 1));
  }
}

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

void check_members(const Json& object, std::string_view name, const std::vector<std::string_view>& known) {
  for (const auto& [key, value] : read_object(object, name)) {
    if (std::ranges::count(known, key) == 0)
      throw UserError({}, "{} has no member '{}', only {}", name, key, fmt::join(known, ", "));
  }
}

const Json& member(const Json& object, const std::string& key) {
  static const Json absent;
  const auto found = object.find(key);
  return found != object.end() ? *found : absent;
}

const Json::array_t& read_list(const Json& value, std::string_view name) {
  require(value.is_array(), name, "a list");
  return value.get_ref<const Json::array_t&>();
}

const Json::object_t& read_object(const Json& value, std::string_view name) {
  require(value.is_object(), name, "an object");
  return value.get_ref<const Json::object_t&>();
}

std::string read_text(const Json& value, std::string_view name) {
  require(value.is_string(), name, "a string");
  return value.get<std::string>();
}

double read_real(const Json& value, std::string_view name) {
  require(value.is_number(), name, "a number");
  return value.get<double>();
}

std::int32_t read_integer(const Json& value, std::string_view name) {
  require(value.is_number_integer() && std::abs(value.get<double>()) <= INT32_MAX, name,
          "an integer of 32 bits");
  return value.get<std::int32_t>();
}

std::uint64_t read_count(const Json& value, std::string_view name, std::uint64_t most) {
  if (value.is_number_unsigned() && value.get<std::uint64_t>() <= most) return value.get<std::uint64_t>();
  throw UserError({}, "{} must be a whole number from 0 to {}", name, most);
}

bool read_flag(const Json& value, std::string_view name) {
  require(value.is_boolean(), name, "true or false");
  return value.get<bool>();
}

std::string read_card(const Json& load) {
  const auto card = read_optional(load, "card", read_text), line = read_optional(load, "process", read_text),
             model = read_optional(load, "model", read_text);
  if (card.has_value() == line.has_value()) throw UserError({}, "give either `card` or `process`");
  if (card && model) throw UserError({}, "`model` is for a bare `process`; a card has 'import model'");
  return card ? *card : fmt::format("import model {}; generate {}", model.value_or("sm"), trim(*line));
}

OptionWords read_options(const Json& options) {
  OptionWords words;
  if (options.is_null()) return words;
  for (const auto& [key, value] : read_object(options, "options")) {
    if (value.is_boolean()) {
      words[key] = read_flag(value, key) ? "on" : "off";
    } else {
      words[key] = value.is_number() ? to_text(value) : read_text(value, key);
    }
  }
  return words;
}

Json json_of(const Schedule& schedule) { return write_members(schedule); }
Json json_of(const Summary& summary) { return write_members(summary); }
Json json_of(const KernelInfo& kernel) { return write_members(kernel); }

Json json_of(const Numbering& numbering) {
  Json flows = Json::array(), channels = Json::array();
  for (const std::vector<ColourTags>& flow : numbering.flows) {
    Json& legs = flows.emplace_back(Json::array());
    for (const ColourTags& tags : flow) legs.push_back({tags.colour, tags.anticolour});
  }
  for (const Channel& channel : numbering.channels) {
    Json lines = Json::array();
    for (const Propagator& line : channel.propagators) lines.push_back({line.legs, line.pdg});
    channels.push_back(
        {{"diagram", channel.diagram}, {"propagators", std::move(lines)}, {"flows", channel.flows}});
  }
  return {
      {"helicities", numbering.helicities}, {"flows", std::move(flows)}, {"channels", std::move(channels)}};
}

Json json_of(const tune::Trial& trial) {
  Json json = write_members(trial);
  json["diagrams_per_group"] = trial.largest_group();
  json["schedule"] = json_of(trial.schedule);
  json["kernel"] = json_of(trial.kernel);
  return json;
}

Schedule read_schedule(const Json& json, bool is_request) {
  std::vector<std::string> keys;
  Schedule any;
  for_each_member(any, [&](const char* key, const auto&...) { keys.emplace_back(key); });
  if (is_request) check_members(json, "a schedule", {keys.begin(), keys.end()});
  return read_members<Schedule>(json);
}

Numbering read_numbering(const Json& json) {
  check_members(json, "a numbering", {"helicities", "flows", "channels"});
  Numbering numbering;
  for (const Json& row : read_list(member(json, "helicities"), "helicities"))
    numbering.helicities.push_back(read_integers(row, "a helicity combination"));
  for (const Json& row : read_list(member(json, "flows"), "flows"))
    numbering.flows.push_back(read_pairs<ColourTags>(row, "a flow"));
  for (const Json& entry : read_list(member(json, "channels"), "channels")) {
    check_members(entry, "a channel", {"diagram", "propagators", "flows"});
    const std::vector<int> flows = read_integers(member(entry, "flows"), "a channel's flows");
    numbering.channels.push_back(
        {static_cast<std::uint32_t>(read_count(member(entry, "diagram"), "diagram", UINT32_MAX)),
         read_pairs<Propagator>(member(entry, "propagators"), "propagators"),
         {flows.begin(), flows.end()}});
  }
  return numbering;
}

Summary read_summary(const Json& json) { return read_members<Summary>(json); }
KernelInfo read_kernel(const Json& json) { return read_members<KernelInfo>(json); }

/// Of its groups, only the largest is known.
tune::Trial read_trial(const Json& json) {
  auto trial = read_members<tune::Trial>(json);
  trial.summary.groups = {read_count(member(json, "diagrams_per_group"), "diagrams_per_group")};
  trial.schedule = read_schedule(member(json, "schedule"), false);
  trial.kernel = read_kernel(member(json, "kernel"));
  return trial;
}

}  // namespace feynjit::protocol
