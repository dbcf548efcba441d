#include "service/net/server/description.h"

#include "ir/support/text.h"
#include "service/engine/arrays.h"
#include "service/engine/frontend/engine_options.h"
#include "service/engine/frontend/words.h"
#include "service/net/protocol/json_forms.h"

namespace feynjit::server {
namespace {

using protocol::Json;

Json array_schema(Entry entry, bool has_rows, std::string_view help) {
  Json items = {{"type", entry == Entry::float64 ? Json::array({"number", "null"}) : Json("integer")}};
  if (has_rows) items = {{"type", "array"}, {"items", items}};
  return {{"type", "array"},
          {"items", items},
          {"description", fmt::format("{} In a binary body it is {}.", help, type_name(entry))}};
}

void describe_arrays(Json& schemas) {
  Json& events = schemas["Events"]["properties"];
  for (const InputInfo& info : input_table())
    events[std::string(info.name)] = array_schema(info.entry, false, info.help);
  for (const OutputInfo& info : output_table()) {
    events["outputs"]["items"]["enum"].push_back(info.name);
    schemas["Results"]["properties"][std::string(info.name)] =
        array_schema(info.entry, !info.extents.empty(), info.help);
  }
}

template <class Number>
Json knob_schema(const Counts<Number>& counts) {
  return {{"oneOf", {{{"type", "integer"}, {"minimum", 0}, {"maximum", counts.most}}, {{"const", "auto"}}}}};
}

template <class Value>
Json knob_schema(const Words<Value>& words) {
  Json schema = {{"type", "string"}};
  for (const auto& entry : words.known) schema["enum"].push_back(entry.first);
  return schema;
}

void describe_knobs(Json& schemas) {
  const Schedule any;
  for_each_knob(any, [&](const Knob& knob, const auto& /*member*/, const auto& words) {
    Json& schema = schemas["Schedule"]["properties"][json_key(knob.key)] = knob_schema(words);
    schema["description"] = knob.help;
  });
  for (Json* report : {&schemas["Summary"], &schemas["Tuning"]["properties"]["trials"]["items"]}) {
    for_each_shape_knob(any.shape, [&](const Knob& knob, const auto&... /*member_and_words*/) {
      (*report)["required"].push_back(json_key(knob.key));
      (*report)["properties"][json_key(knob.key)] = {{"type", "integer"},
                                                     {"description", "Zero if it does not apply."}};
    });
  }
}

}  // namespace

std::string complete_description(std::string_view outline) {
  Json document = Json::parse(outline);
  Json& schemas = document["components"]["schemas"];
  describe_arrays(schemas);
  describe_knobs(schemas);
  for (const EngineOption& option : engine_options()) {
    if (option.get)
      schemas["Load"]["properties"]["options"]["properties"][json_key(option.key)]["description"] =
          option.help;
  }
  schemas["Stage"] = knob_schema(stage_words());
  return document.dump(2);
}

}  // namespace feynjit::server
