// The routes that load, list and unload a process, and those of its parameters.
#include "ir/model/param_card.h"
#include "ir/support/text.h"
#include "service/net/protocol/json_forms.h"
#include "service/net/protocol/target.h"
#include "service/net/server/answers.h"
#include "service/net/server/log.h"

namespace feynjit::server {
namespace {

using namespace protocol;
using http::Response;

Json entry_of(const Loaded& loaded, std::uint64_t revision) {
  const Card& card = *loaded.handle->card;
  return {{"id", loaded.shared_id(revision)},
          {"revision", revision},
          {"model", card.process.model().name},
          {"lines", card.lines},
          {"options", client_options(loaded.handle->options)},
          {"permanent", loaded.is_permanent}};
}

Json description_of(const Call& call, const std::vector<std::string>& warnings) {
  const Found& loaded = call.loaded;
  const Card& card = *loaded.handle->card;
  const auto codes = [&](std::vector<int> particles) {
    for (int& particle : particles) particle = card.process.model().particles[particle].pdg;
    return particles;
  };
  Json json = entry_of(loaded, call.asker.revision);
  json["shared_id"] = loaded.shared_id(call.asker.revision);
  if (!loaded.shared_revision) json["id"] = loaded.makers_id();
  json["fingerprint"] = card.fingerprint;
  json["warnings"] = warnings;
  for (const SubprocessInfo& info : card.process.subprocesses()) {
    json["subprocesses"].push_back({{"name", info.name},
                                    {"incoming", codes(info.incoming)},
                                    {"outgoing", codes(info.outgoing)},
                                    {"diagrams", info.diagrams},
                                    {"tag", info.tag}});
  }
  return json;
}

void apply_parameters(const Json& json, Parameters& parameters) {
  if (const auto card = read_optional(json, "param_card", read_text))
    parameters.parse_card(*card, "param_card");
  const Json& inputs = member(json, "parameters");
  if (inputs.is_null()) return;
  std::vector<std::string_view> names;
  std::vector<double> values;
  for (const auto& [name, value] : read_object(inputs, "parameters")) {
    names.emplace_back(name);
    const bool is_automatic = value.is_string() && lower_case(read_text(value, name)) == "auto";
    values.push_back(is_automatic ? automatic_width : read_real(value, name));
  }
  parameters.set(names, values);
}

}  // namespace

Response load(Call& call) {
  const Json json = json_body(call);
  check_members(json, "a load", {"card", "process", "model", "param_card", "parameters", "options"});
  Context& context = call.context;
  const Options options = with_client_options(context.hardware, read_options(member(json, "options")));
  const Warnings warnings;
  const CheckPresence& check_presence = call.asker.check_presence;
  const auto permit = context.workshop.loading.enter(check_presence);
  call.loaded = {context.load(
      context.cards.parse(read_card(json)), options,
      [&](Parameters& parameters) { apply_parameters(json, parameters); }, false, check_presence)};
  Response response = respond(description_of(call, warnings.lines), 201);
  response.fields["Location"] = path_of_process(call.loaded.makers_id());
  return response;
}

Response list_processes(Call& call) {
  Json entries = Json::array();
  for (const Loaded& loaded : call.context.registry.all()) {
    loaded.handle->check_revision(call.asker);
    entries.push_back(entry_of(loaded, call.asker.revision));
  }
  return respond({{"processes", entries}});
}

Response get_process(Call& call) { return respond(description_of(call, {})); }

Response unload(Call& call) {
  require_right_to_end(call);
  call.context.registry.remove(call.loaded);
  return {};
}

Response get_parameters(Call& call) {
  const SharedParameters parameters = call.loaded.handle->parameters(call.asker);
  Json inputs = Json::object();
  for (const ParameterInfo& parameter : parameters->list()) {
    if (parameter.adjustable) inputs[parameter.name] = parameter.value.real();
  }
  return respond({{"param_card", write_param_card(*parameters)}, {"parameters", inputs}});
}

Response set_parameters(Call& call) {
  const Json json = json_body(call);
  check_members(json, "a change of parameters", {"param_card", "parameters"});
  const Warnings warnings;
  changeable(call).change_parameters([&](Parameters& parameters) { apply_parameters(json, parameters); },
                                     call.asker);
  return respond({{"warnings", warnings.lines}});
}

}  // namespace feynjit::server
