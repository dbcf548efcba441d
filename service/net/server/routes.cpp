#include "service/net/server/routes.h"

#include "ir/support/embedded.h"
#include "ir/support/text.h"
#include "service/engine/frontend/words.h"
#include "service/net/protocol/json_forms.h"
#include "service/net/protocol/target.h"
#include "service/net/server/answers.h"
#include "service/net/server/description.h"

namespace feynjit {
std::span<const EmbeddedFile> server_files();
}

namespace feynjit::server {
namespace {

using namespace protocol;
using http::Refusal;
using http::Response;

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
  Response response(
      200, type != types.end() ? type->second : plain_text,
      http::Bytes(file.name == "openapi.json" ? complete_description(file.text) : std::string(file.text)));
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

enum class Scope : std::uint8_t { server, process, subprocess };

struct Route {
  Scope scope;
  std::string_view path, method, name;  // the path is what follows that of the scope
  Response (*answer)(Call&);
  std::string_view query_keys;
};

constexpr auto routes = std::to_array<Route>({
    {Scope::subprocess, "/evaluate", "POST", "evaluate", evaluate,
     "events inputs outputs first_number parameters"},
    {Scope::subprocess, "", "GET", "getSubprocess", get_subprocess},
    {Scope::subprocess, "/compile", "POST", "compile", compile},
    {Scope::subprocess, "/random-events", "GET", "randomEvents", random_events, "events first seed energy"},
    {Scope::subprocess, "/diagrams", "GET", "drawDiagrams", draw_diagrams, "first limit"},
    {Scope::subprocess, "/emit", "GET", "emit", emit, "stage detail errors correlations"},
    {Scope::subprocess, "/numbering", "GET", "getNumbering", get_numbering},
    {Scope::subprocess, "/numbering", "PUT", "setNumbering", set_numbering},
    {Scope::subprocess, "/colour-matrix", "GET", "getColourMatrix", get_colour_matrix},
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
    {Scope::server, processes_path, "GET", "listProcesses", list_processes},
    {Scope::server, processes_path, "POST", "load", load},
});

std::size_t subprocess_named(const Handle& handle, std::string_view word) {
  const std::size_t count = handle.card->process.subprocesses().size();
  if (const auto number = parse_count(word); number && *number < count) return *number;
  throw Refusal(http::faults::no_subprocess,
                "there is no subprocess '{:.100}': the card has {}, counted from 0", word, count);
}

/// A shared id stands for one revision, so that no change by the maker can go unnoticed.
void find_handle(Call& call, std::string_view id) {
  call.loaded = call.context.registry.find(id);
  call.asker.wanted_revision = call.loaded.shared_revision;
  call.loaded.handle->check_revision(call.asker);
  const http::Fields& fields = call.exchange.request.fields;
  if (const auto named = fields.find(lower_case(revision_field)); named != fields.end()) {
    call.asker.wanted_revision = parse_in_range(revision_field, named->second, 0, UINT64_MAX);
    call.loaded.handle->check_revision(call.asker);
  }
}

}  // namespace

Response dispatch(Call& call) {
  const http::Request& request = call.exchange.request;
  const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view(request.method);
  const auto [id, number, path] = split_path(request.path());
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
    if (id) find_handle(call, *id);
    if (number) call.subprocess = subprocess_named(*call.loaded.handle, *number);
    Response response = route.answer(call);
    if (call.loaded.handle) response.fields.emplace(revision_field, std::to_string(call.asker.revision));
    return response;
  }
  if (const EmbeddedFile* file = file_at(request.path())) {
    call.route = "file";
    if (method == "GET") return serve_file(*file);
    allowed.emplace_back("GET");
  }
  if (allowed.empty())
    throw Refusal(http::faults::no_route, "there is no such route; /v1/openapi.json lists them");
  Response response = error_response(http::faults::bad_method,
                                     fmt::format("this route takes only {}", fmt::join(allowed, ", ")));
  response.fields["Allow"] = fmt::format("{}", fmt::join(allowed, ", "));
  return response;
}

bool is_open_to_all(std::string_view path) { return path == health_path || file_at(path) != nullptr; }

Response error_response(http::Fault fault, std::string_view reason) {
  return respond({{"error", reason}, {"code", fault.code}}, fault.status);
}

}  // namespace feynjit::server
