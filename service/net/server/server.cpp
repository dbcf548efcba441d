#include "service/net/server/server.h"

#include <malloc.h>
#include <sys/resource.h>

#include <spdlog/spdlog.h>

#include "jit/cpu/cpu.h"
#include "service/engine/gpu_context.h"
#include "service/engine/machine.h"
#include "service/net/protocol/token.h"
#include "service/net/server/gate.h"
#include "service/net/server/log.h"
#include "service/net/server/routes.h"
#include "service/tools/tune/stopwatch.h"

namespace feynjit::server {
namespace {

using http::Refusal;

constexpr std::uint16_t usual_port = 8642;

/// Routes requests, and turns failures into responses.
class Front final : public http::Service {
 public:
  Front(Context& context, Gate gate) : context_(context), gate_(std::move(gate)) {
    context.metrics.add_gauge("connections", "Open connections.", [this] { return connections.load(); });
  }

  std::size_t body_limit(const http::Request& request) override {
    gate_.check(request, is_open_to_all(request.path()));
    const Settings& settings = context_.settings;
    return request.content_type() == protocol::binary_type ? settings.max_body_bytes()
                                                           : settings.max_json_bytes();
  }

  http::Response answer(http::Exchange& exchange) override {
    const Stopwatch stopwatch;
    Call call{context_,
              exchange,
              {[connection = exchange.connection] {
                if (connection->client_has_left()) throw http::Closed();
              }},
              gate_.wants_token()};
    http::Response response = attempt(call);
    spdlog::debug("{} {:.200}: {} after {:.6f} s", exchange.request.method,
                  without_keys(exchange.request.path()), response.status, stopwatch.seconds());
    return finish(std::move(response), call.route, stopwatch.seconds());
  }

  http::Response refuse(const http::Request& request, const Refusal& refusal) override {
    return finish(failure(request, refusal.fault, refusal.what()), "unread", 0);
  }

 private:
  static http::Response attempt(Call& call) {
    const http::Request& request = call.exchange.request;
    try {
      return dispatch(call);
    } catch (const Refusal& refusal) {
      return failure(request, refusal.fault, refusal.what());
    } catch (const UserError& error) {
      return failure(request, http::faults::bad_request, error.what());
    } catch (const http::Closed&) {
      throw;
    } catch (const std::bad_alloc&) {
      return failure(request, http::faults::full, "the server is out of memory");
    } catch (const std::exception& error) {
      return failure(request, http::faults::server_failed, error.what());
    }
  }

  static http::Response failure(const http::Request& request, http::Fault fault, std::string_view reason) {
    const int status = fault.status;
    reason = reason.substr(0, 4000);
    spdlog::log(status == 500 ? spdlog::level::err : spdlog::level::info, "{:.20} {:.200}: {} {}",
                request.method, without_keys(request.path()), status, without_keys(reason));
    http::Response response = error_response(fault, reason);
    if (status == 429 || status == 503) response.fields["Retry-After"] = "1";
    if (status == 401) response.fields["WWW-Authenticate"] = "Bearer";
    return response;
  }

  http::Response finish(http::Response response, std::string_view route, double seconds) {
    response.fields["X-Content-Type-Options"] = "nosniff";
    response.fields["Cache-Control"] = "no-store";
    context_.metrics.count_request(route, response.status, seconds);
    return response;
  }

  Context& context_;
  Gate gate_;
};

http::Address address_of(const Settings& settings) {
  if (settings.socket.empty())
    return {settings.host.value_or("127.0.0.1"), settings.port.value_or(usual_port)};
  if (settings.host || settings.port) throw UserError({}, "--socket goes with neither --host nor --port");
  return {.path = std::filesystem::absolute(settings.socket).string()};
}

/// The largest request, parsed and with its answer, must fit into the quarter of the memory that requests
/// have.
Settings fitted(Settings settings) {
  if (settings.max_memory_mib == 0) settings.max_memory_mib = memory_limit() >> 21U;
  settings.max_body_mib = std::clamp<std::size_t>(settings.max_memory_mib / 24, 1, settings.max_body_mib);
  return settings;
}

void allow_descriptors(std::size_t connections) {
  constexpr std::size_t for_files = 128;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max<rlim_t>(limit.rlim_cur, connections * http::Connection::descriptors + for_files);
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0)
    throw UserError({}, "--max-connections: the system allows only {} open files, and a connection takes {}",
                    limit.rlim_max, http::Connection::descriptors);
}

/// A missing compiler or card should show now, and not at some client's first request.
void check_hardware(const Options& options) {
  if (is_gpu(options.backend)) open_cards(options);
  if (options.backend == Backend::cpu && !jit::cpu_target(options.cpu_arch).runs_here)
    throw SystemError("this machine cannot run kernels for {}", options.cpu_arch);
}

void load_at_startup(Context& context, const Startup& startup, const std::string& word) {
  const ProcessCard card = startup.load_card(word);
  const auto set_parameters = [&](Parameters& parameters) { startup.set_parameters(card, parameters); };
  Asker asker;
  const std::shared_ptr<Handle> handle =
      context.load(card, startup.options, set_parameters, true, asker.check_presence).handle;
  for (std::size_t subprocess = 0; subprocess < handle->card->process.subprocesses().size(); ++subprocess) {
    const Use use = handle->use(subprocess, {}, asker);
    use.kernel->compile(use.caller);
  }
}

}  // namespace

void serve(const Startup& startup) {
  // Each of the many arenas would keep what a compiler once freed in it.
  mallopt(M_ARENA_MAX, 2);
  const Settings settings = fitted(startup.settings);
  if (startup.options.backend == Backend::remote)
    throw UserError({}, "a server cannot have the remote back end");
  take_over_log();
  const http::Address address = address_of(settings);
  Gate gate(protocol::find_token(settings.token_file), http::is_local(address), address.host,
            settings.allowed_hosts);
  allow_descriptors(settings.max_connections);
  check_hardware(startup.options);
  http::Listener listener(address);

  Context context(settings, startup.model_path, startup.options, settings.max_memory_mib << 20U);
  try {
    for (const std::string& word : settings.cards) load_at_startup(context, startup, word);
  } catch (const Refusal& refusal) {
    throw UserError({}, "{}", refusal.what());
  }
  Front front(context, std::move(gate));
  listener.serve(front, {settings.max_connections, http::Seconds(settings.timeout), &context.request_memory},
                 startup.on_ready);
}

}  // namespace feynjit::server
