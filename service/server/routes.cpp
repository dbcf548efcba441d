#include <spdlog/spdlog.h>

#include "ir/model/param_card.h"
#include "ir/support/embedded.h"
#include "ir/support/text.h"
#include "service/draw/svg.h"
#include "service/frontend/phase_space.h"
#include "service/frontend/words.h"
#include "service/protocol/client_options.h"
#include "service/server/log.h"
#include "service/server/route_parts.h"

namespace feynjit {
std::span<const EmbeddedFile> server_files();
}

namespace feynjit::server {
namespace {

using namespace protocol;
using http::Refusal;
using http::Response;

constexpr std::string_view plain_text = "text/plain; charset=utf-8";

Response respond(const Json& json, int status = 200) {
  return {status, json_type, http::Bytes(to_text(json))};
}

/// For one whose size a client can drive up.
Response respond_at_length(Call& call, std::string_view type, const std::string& text) {
  reserve_answer(call, text.size());
  return {200, type, http::Bytes(text)};
}

const EmbeddedFile* file_at(std::string_view path) {
  const std::string name =
      path == "/v1/openapi.json" ? "openapi.json" : fmt::format("page{}", path == "/" ? "/index.html" : path);
  const auto found = std::ranges::find(server_files(), name, &EmbeddedFile::name);
  return found != server_files().end() ? &*found : nullptr;
}

Response serve_file(const EmbeddedFile& file) {
  static const std::map<std::string_view, std::string_view> types = {
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".svg", "image/svg+xml"},
      {".json", json_type}};
  const auto type = types.find(std::filesystem::path(file.name).extension().string());
  Response response(200, type != types.end() ? type->second : plain_text, http::Bytes(file.text));
  response.fields["Content-Security-Policy"] =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  response.fields["Referrer-Policy"] = "same-origin";
  return response;
}

Response health(Call& call) {
  const Context& context = call.context;
  return respond({{"status", "ok"},
                  {"version", FEYNJIT_VERSION},
                  {"backend", backend_words().word_for(context.hardware.backend)},
                  {"max_body_bytes", context.settings.max_body_bytes()},
                  {"max_json_bytes", context.settings.max_json_bytes()}});
}

Response metrics(Call& call) {
  return {200, "text/plain; version=0.0.4; charset=utf-8", http::Bytes(call.context.metrics.text())};
}

Response list_models(Call& call) {
  Json models = Json::array();
  for (const auto& [name, restrictions] : call.context.cards.models())
    models.push_back({{"name", name}, {"restrictions", restrictions}});
  return respond({{"models", models}});
}

Json entry_of(const Loaded& loaded) {
  const Card& card = *loaded.handle->card;
  return {{"id", loaded.id},
          {"model", card.process.model().name},
          {"lines", card.lines},
          {"options", client_options(loaded.handle->options)},
          {"permanent", loaded.is_permanent}};
}

Json description_of(const Loaded& loaded, const std::vector<std::string>& warnings) {
  const Card& card = *loaded.handle->card;
  const auto codes = [&](std::vector<int> particles) {
    for (int& particle : particles) particle = card.process.model().particles[particle].pdg;
    return particles;
  };
  Json json = entry_of(loaded);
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

Response list_processes(Call& call) {
  Json entries = Json::array();
  for (const Loaded& loaded : call.context.registry.all()) entries.push_back(entry_of(loaded));
  return respond({{"processes", entries}});
}

void apply_parameters(const Json& json, Parameters& parameters) {
  if (const auto card = read_optional(json, "param_card", read_text))
    parameters.parse_card(*card, "param_card");
  if (!json.contains("parameters")) return;
  std::vector<std::string_view> names;
  std::vector<double> values;
  for (const auto& [name, value] : read_object(json["parameters"], "parameters")) {
    names.emplace_back(name);
    values.push_back(read_real(value, name));
  }
  parameters.set(names, values);
}

std::string card_in(const Json& json) {
  const auto card = read_optional(json, "card", read_text), line = read_optional(json, "process", read_text),
             model = read_optional(json, "model", read_text);
  if (card.has_value() == line.has_value()) throw UserError({}, "give either `card` or `process`");
  if (card && model) throw UserError({}, "`model` is for a bare `process`; a card has 'import model'");
  return card ? *card : fmt::format("import model {}; generate {}", model.value_or("sm"), trim(*line));
}

OptionWords options_in(const Json& json) {
  OptionWords words;
  if (!json.contains("options")) return words;
  for (const auto& [spelling, value] : read_object(json["options"], "options")) {
    std::string key = spelling;
    std::ranges::replace(key, '_', '-');
    if (value.is_boolean()) {
      words[key] = read_flag(value, key) ? "on" : "off";
    } else {
      words[key] = value.is_number() ? to_text(value) : read_text(value, key);
    }
  }
  return words;
}

Response load(Call& call) {
  const Json json = json_body(call);
  check_members(json, "a load", {"card", "process", "model", "param_card", "parameters", "options"});
  Context& context = call.context;
  const Options options = with_client_options(context.hardware, options_in(json));
  const Warnings warnings;
  const std::lock_guard permit(context.workshop.loading);
  const Loaded loaded = context.load(
      context.cards.parse(card_in(json)), options,
      [&](Parameters& parameters) { apply_parameters(json, parameters); }, false);
  Response response = respond(description_of(loaded, warnings.lines), 201);
  response.fields["Location"] = "/v1/processes/" + loaded.id;
  return response;
}

Response get_process(Call& call) { return respond(description_of(call.loaded, {})); }

/// Many clients rely on a permanent one.
Handle& changeable(const Call& call) {
  if (!call.loaded.is_permanent) return *call.loaded.handle;
  throw Refusal(409,
                "this process is from the server's command line, and stays as it is; load one of your own");
}

Response unload(Call& call) {
  changeable(call);
  call.context.registry.remove(call.loaded);
  return {};
}

Response get_parameters(Call& call) {
  const SharedParameters parameters = call.loaded.handle->parameters();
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
  changeable(call).change_parameters([&](Parameters& parameters) { apply_parameters(json, parameters); });
  return respond({{"warnings", warnings.lines}});
}

Response get_subprocess(Call& call) {
  const Use use = kernel_for(call);
  return respond(json_of(use.kernel->summary(use.caller)));
}

Response compile(Call& call) {
  const Json json = json_body(call);
  check_members(json, "a compilation", {"detail"});
  const Use use = kernel_for(call, {read_optional(json, "detail", read_detail).value_or(Detail::value)});
  const Kernel::Compiled& compiled = use.kernel->compile(use.caller);
  return respond({{"kernel", json_of(compiled.info)}, {"warnings", compiled.warnings}});
}

Response draw_diagrams(Call& call) {
  const http::Fields query = call.exchange.request.query();
  const std::uint64_t first = count_in(query, "first", 1, 1), limit = count_in(query, "limit", 100, 1, 500);
  const std::lock_guard permit(call.context.workshop.compiling);
  auto [memory, process] = call.loaded.handle->errand(call.subprocess, true);
  const std::vector<ListedDiagram> all = process.diagrams(call.subprocess);
  Json drawn = Json::array();
  for (std::size_t number = first; number <= all.size() && drawn.size() < limit; ++number) {
    const auto& [diagram, group] = all[number - 1];
    drawn.push_back({{"number", number},
                     {"group", group + 1},
                     {"svg", draw::diagram_svg(diagram, number, process.subprocesses()[call.subprocess],
                                               process.model())}});
  }
  return respond_at_length(call, json_type, to_text({{"total", all.size()}, {"diagrams", std::move(drawn)}}));
}

Response emit(Call& call) {
  http::Fields query = call.exchange.request.query();
  const Stage stage = stage_words().parse("stage", query.emplace("stage", "source").first->second);
  const std::lock_guard permit(call.context.workshop.compiling);
  return respond_at_length(
      call, plain_text,
      call.loaded.handle->errand(call.subprocess, true).process.emit(call.subprocess, stage));
}

Response get_numbering(Call& call) {
  Handle& handle = *call.loaded.handle;
  if (const auto given = handle.numbering(call.subprocess)) return respond(json_of(*given));
  const std::lock_guard permit(call.context.workshop.compiling);
  Errand errand = handle.errand(call.subprocess, true);
  return respond_at_length(call, json_type, to_text(json_of(errand.process.numbering(call.subprocess))));
}

Response set_numbering(Call& call) {
  changeable(call).set_numbering(call.subprocess, read_numbering(json_body(call)));
  return {};
}

Response get_schedule(Call& call) { return respond(json_of(call.loaded.handle->schedule(call.subprocess))); }

Response set_schedule(Call& call) {
  call.loaded.handle->set_schedule(call.subprocess, read_schedule(json_body(call), true));
  return get_subprocess(call);
}

std::shared_ptr<TuningRecord> tuning_of(const Call& call) {
  if (auto record = call.loaded.handle->tuning(call.subprocess)) return record;
  throw Refusal(404, "this subprocess has not been tuned");
}

Response get_tuning(Call& call) {
  const TuningRecord::Progress progress = tuning_of(call)->read();
  const tune::Tuning& tuning = progress.outcome.tuning;
  Json json = {{"state", "running"}, {"seconds", progress.seconds}, {"trials", Json::array()}};
  for (const tune::Trial& trial : tuning.trials) json["trials"].push_back(json_of(trial));
  if (!progress.error.empty()) {
    json.update({{"state", "failed"}, {"error", progress.error}});
  } else if (!progress.is_running) {
    json.update({{"state", "done"},
                 {"winner", tuning.winner},
                 {"stored", progress.outcome.is_stored},
                 {"complete", tuning.is_complete},
                 {"refused", tuning.refused}});
  }
  return respond(json);
}

Response start_tuning(Call& call) {
  constexpr double most_seconds = 3600;
  const Json json = json_body(call);
  check_members(json, "a tuning", {"seconds", "energy", "seed", "store"});
  const double seconds = read_optional(json, "seconds", read_real).value_or(60);
  if (seconds <= 0 || seconds > most_seconds)
    throw UserError({}, "seconds must be above 0, and {} at most", most_seconds);
  const std::shared_ptr<Handle>& handle = call.loaded.handle;
  const RandomEvents events{
      .seed = json.contains("seed") ? read_count(json["seed"], "seed") : 1,
      .energy = json.contains("energy")
                    ? read_real(json["energy"], "energy")
                    : usual_energy(handle->errand(call.subprocess, false).process, call.subprocess)};
  call.context.tuner.start(handle, call.subprocess,
                           {seconds, events, read_optional(json, "store", read_flag).value_or(false)});
  Response response = get_tuning(call);
  response.status = 202;
  return response;
}

Response stop_tuning(Call& call) {
  tuning_of(call)->is_cancelled = true;
  return {};
}

enum class Scope : std::uint8_t { server, process, subprocess };

struct Route {
  Scope scope;
  std::string_view path, method, name;  // the path is what follows that of the scope
  Response (*answer)(Call&);
  std::string_view query_keys;
};

constexpr std::string_view health_path = "/v1/health";
constexpr auto routes = std::to_array<Route>({
    {Scope::subprocess, "/evaluate", "POST", "evaluate", evaluate, "events inputs outputs first_number"},
    {Scope::subprocess, "", "GET", "getSubprocess", get_subprocess},
    {Scope::subprocess, "/compile", "POST", "compile", compile},
    {Scope::subprocess, "/random-events", "GET", "randomEvents", random_events, "events first seed energy"},
    {Scope::subprocess, "/diagrams", "GET", "drawDiagrams", draw_diagrams, "first limit"},
    {Scope::subprocess, "/emit", "GET", "emit", emit, "stage"},
    {Scope::subprocess, "/numbering", "GET", "getNumbering", get_numbering},
    {Scope::subprocess, "/numbering", "PUT", "setNumbering", set_numbering},
    {Scope::subprocess, "/schedule", "GET", "getSchedule", get_schedule},
    {Scope::subprocess, "/schedule", "PUT", "setSchedule", set_schedule},
    {Scope::subprocess, "/tuning", "GET", "getTuning", get_tuning},
    {Scope::subprocess, "/tuning", "POST", "startTuning", start_tuning},
    {Scope::subprocess, "/tuning", "DELETE", "stopTuning", stop_tuning},
    {Scope::process, "", "GET", "getProcess", get_process},
    {Scope::process, "", "DELETE", "unload", unload},
    {Scope::process, "/parameters", "GET", "getParameters", get_parameters},
    {Scope::process, "/parameters", "PATCH", "setParameters", set_parameters},
    {Scope::server, health_path, "GET", "health", health},
    {Scope::server, "/metrics", "GET", "metrics", metrics},
    {Scope::server, "/v1/models", "GET", "listModels", list_models},
    {Scope::server, "/v1/processes", "GET", "listProcesses", list_processes},
    {Scope::server, "/v1/processes", "POST", "load", load},
});

/// Takes `prefix`, and the segment after it, from the front of the path.
std::optional<std::string_view> take_segment(std::string_view& path, std::string_view prefix) {
  if (!path.starts_with(prefix)) return std::nullopt;
  const std::string_view segment = path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size());
  path.remove_prefix(prefix.size() + segment.size());
  return segment;
}

std::size_t subprocess_named(const Handle& handle, std::string_view word) {
  const std::size_t count = handle.card->process.subprocesses().size();
  if (const auto number = parse_count(word); number && *number < count) return *number;
  throw Refusal(404, "there is no subprocess '{:.100}': the card has {}, counted from 0", word, count);
}

}  // namespace

Context::Context(const Settings& given, const std::vector<std::filesystem::path>& model_path, Options own,
                 std::size_t memory)
    : settings(given),
      hardware(std::move(own)),
      request_memory(memory / 4),
      workshop(memory - memory / 4),
      cards(model_path, workshop),
      kernels(workshop, metrics),
      registry(given.max_processes) {
  workshop.drop_idle = [this] { return kernels.drop_idle() || registry.drop_idle(); };
  metrics.add_gauge("processes", "Handles that are loaded.", [this] { return registry.all().size(); });
  metrics.add_gauge("request_bytes", "Memory counted for requests and answers.",
                    [this] { return request_memory.used(); });
  metrics.add_gauge("kernel_bytes", "Memory counted for cards and kernels.",
                    [this] { return workshop.reserved(); });
}

Loaded Context::load(ProcessCard card, const Options& options,
                     const std::function<void(Parameters&)>& set_parameters, bool is_permanent) {
  const std::shared_ptr<const Card> shared = cards.share(std::move(card), options.split_orders);
  Parameters parameters = shared->process.parameters();
  set_parameters(parameters);
  return registry.add(std::make_shared<Handle>(shared, options, std::move(parameters), kernels, workshop),
                      is_permanent);
}

Json json_body(Call& call) {
  // What the most wasteful text grows to.
  constexpr std::size_t growth = 32;
  const http::Request& request = call.exchange.request;
  if (request.body.size() == 0) return Json::object();
  if (request.content_type() != json_type) throw Refusal(415, "the Content-Type must be {}", json_type);
  call.exchange.reserve(growth * request.body.size());
  return parse_object(request.body.text());
}

Use kernel_for(const Call& call, Kind kind) {
  Use use = call.loaded.handle->use(call.subprocess, kind);
  use.caller.check_presence = [connection = call.exchange.connection] {
    if (connection->peer_has_left()) throw http::Closed();
  };
  return use;
}

std::uint64_t count_in(const http::Fields& query, const std::string& key, std::uint64_t otherwise,
                       std::uint64_t least, std::uint64_t most) {
  return query.contains(key) ? parse_in_range(key, query.at(key), least, most) : otherwise;
}

void reserve_answer(Call& call, std::size_t bytes) {
  if (const std::size_t most = call.context.settings.max_body_bytes(); bytes > most)
    throw Refusal(413, "the answer could have {} bytes, and the limit is {}; ask for less at a time", bytes,
                  most);
  call.exchange.reserve(bytes);
}

Response dispatch(Call& call) {
  const http::Request& request = call.exchange.request;
  const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view(request.method);
  std::string_view path = request.path();
  const auto id = take_segment(path, "/v1/processes/");
  const auto number = id ? take_segment(path, "/subprocesses/") : std::nullopt;
  const Scope scope = number ? Scope::subprocess : (id ? Scope::process : Scope::server);
  std::vector<std::string_view> allowed;
  for (const Route& route : routes) {
    if (route.scope != scope || route.path != path) continue;
    allowed.push_back(route.method);
    if (route.method != method) continue;
    call.route = route.name;
    for (const auto& [key, value] : request.query()) {
      if (std::ranges::count(split_words(route.query_keys), key) == 0)
        throw UserError({}, "this route takes no '{}' in its query", key);
    }
    if (id) call.loaded = call.context.registry.find(*id);
    if (number) call.subprocess = subprocess_named(*call.loaded.handle, *number);
    return route.answer(call);
  }
  if (const EmbeddedFile* file = file_at(request.path())) {
    call.route = "file";
    if (method == "GET") return serve_file(*file);
    allowed.emplace_back("GET");
  }
  if (allowed.empty()) throw Refusal(404, "there is no such route; /v1/openapi.json lists them");
  Response response = error_response(405, fmt::format("this route takes only {}", fmt::join(allowed, ", ")));
  response.fields["Allow"] = fmt::format("{}", fmt::join(allowed, ", "));
  return response;
}

bool is_open_to_all(std::string_view path) { return path == health_path || file_at(path) != nullptr; }

Response error_response(int status, std::string_view reason) { return respond({{"error", reason}}, status); }

}  // namespace feynjit::server
