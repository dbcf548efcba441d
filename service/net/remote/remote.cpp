#include "service/net/remote/remote.h"

#include <array>
#include <set>
#include <thread>

#include <spdlog/spdlog.h>

#include "ir/program/program.h"
#include "ir/support/text.h"
#include "service/engine/event_parameters.h"
#include "service/engine/frontend/words.h"
#include "service/engine/loaded_card.h"
#include "service/net/protocol/client_options.h"
#include "service/net/protocol/fingerprint.h"
#include "service/net/protocol/json_forms.h"
#include "service/net/protocol/target.h"
#include "service/net/remote/client.h"
#include "service/net/remote/transfer.h"

namespace feynjit::remote {
namespace {

using namespace protocol;

/// A server takes no path. The fingerprint tells whether its model of that name is the same.
std::string without_folder(std::string text, const std::string& path) {
  const std::string whole = path.substr(0, path.find_last_not_of('/') + 1),
                    name = whole.substr(whole.rfind('/') + 1);
  for (std::size_t at = text.find(path); name != path && at != std::string::npos;
       at = text.find(path, at + name.size()))
    text.replace(at, path.size(), name);
  return text;
}

std::string card_for_server(const ProcessCard& card) {
  std::string text = card.text;
  for (const std::string_view path : split_words(card.model->name))
    text = without_folder(std::move(text), std::string(path));
  return text;
}

/// The server computes the `Auto` widths anew, and so knows that they cannot be held fixed.
Json inputs_of(const Parameters& parameters) {
  Json inputs = Json::object();
  for (const ParameterInfo& parameter : parameters.list()) {
    if (parameter.adjustable)
      inputs[parameter.name] = parameter.automatic ? Json("Auto") : Json(parameter.value.real());
  }
  return inputs;
}

http::Request request_for(std::string method, std::string target, const Json& body = {}) {
  http::Request request{.method = std::move(method), .target = std::move(target)};
  if (body.is_null()) return request;
  request.fields["Content-Type"] = json_type;
  request.body.append(to_text(body));
  return request;
}

/// Null unless it is a JSON object, as a proxy's page is not.
Json failure_in(const http::Response& response) {
  try {
    return parse_object(response.body.text());
  } catch (const UserError&) {
    return {};
  }
}

bool has_fault(const http::Response& response, http::Fault fault) {
  if (response.status != fault.status) return false;
  const Json failure = failure_in(response);
  return member(failure, "code") == std::string(fault.code);
}

bool is_the_users_fault(const http::Response& response) {
  using namespace http::faults;
  return std::ranges::any_of(
      std::array{bad_request, bad_token, foreign_site, body_too_large, process_too_large},
      [&](http::Fault fault) { return has_fault(response, fault); });
}

std::string detail_of(Needs needs) {
  needs.errors = needs.colour_correlated = needs.density = needs.spin_correlated = false;
  return detail_words().word_for(of_first_kernel(needs));
}

void refuse_local_options(const Options& options) {
  if (!options.cpu_arch.empty() || !options.gpu_arch.empty() || options.devices != Options().devices)
    throw UserError(
        {}, "with the remote back end, `device`, `cpu-arch` and `gpu-arch` are the server's to choose");
  if (options.gauge_shifted)
    throw UserError({}, "the remote back end cannot shift polarisations for a gauge check");
}

/// It keeps all that it has told the server, so that it can load again after a restart or an eviction, or if
/// its handle is not at the revision at which it has left it.
class RemoteEngine final : public Engine {
 public:
  explicit RemoteEngine(LoadedCard& card)
      : loaded_(card),
        client_(options_.server),
        card_(card_for_server(card.list.card())),
        model_(card.parameters.model().name),
        fingerprint_(fingerprint(card.list.card())),
        inputs_(inputs_of(card.parameters)) {
    refuse_local_options(options_);
  }
  RemoteEngine(const RemoteEngine&) = delete;
  RemoteEngine& operator=(const RemoteEngine&) = delete;
  ~RemoteEngine() override { unload(); }

  void note_new_parameters() override {
    inputs_ = inputs_of(loaded_.parameters);
    has_new_inputs_ = true;
  }

  void note_new_numbering(std::size_t subprocess) override {
    settings_[{subprocess, "/numbering"}] = {json_of(loaded_.numbering(subprocess).numbering)};
  }

  void store_schedule(std::size_t /*subprocess*/) override {
    throw UserError({}, "a server stores only the schedules that it has tuned itself");
  }

  PhaseSeconds time_phases(std::size_t /*subprocess*/, const Events& /*events*/,
                           const Results& /*results*/) override {
    throw UserError({}, "the remote back end cannot time the parts of a kernel");
  }

  GpuContext& first_card() override {
    throw UserError({}, "device memory needs the cuda or the hip back end");
  }

  Schedule schedule(std::size_t subprocess) override {
    return read_schedule(ask("GET", subprocess, "/schedule"), false);
  }

  void set_schedule(std::size_t subprocess, const Schedule& schedule) override {
    summaries_[subprocess] = read_summary(ask("PUT", subprocess, "/schedule", json_of(schedule)));
    settings_[{subprocess, "/schedule"}] = {json_of(schedule), true};
  }

  Summary summary(std::size_t subprocess) override {
    if (has_new_inputs_ || !summaries_.contains(subprocess)) {
      Summary fresh = read_summary(ask("GET", subprocess, ""));
      summaries_[subprocess] = std::move(fresh);
    }
    return summaries_[subprocess];
  }

  std::string emit(std::size_t subprocess, Stage stage, Needs needs) override {
    std::string target = fmt::format("/emit?stage={}&detail={}&errors={}", stage, detail_of(needs),
                                     needs.errors ? "on" : "off");
    if (needs.has_correlations()) target += "&correlations=" + correlations_word(needs);
    return std::string(send(subprocess, request_for("GET", target)).body.text());
  }

  KernelInfo compile(std::size_t subprocess, Needs needs) override {
    loaded_.announce("the server compiles", subprocess);
    Json wanted = {{"detail", detail_of(needs)}};
    if (needs.errors) wanted["errors"] = true;
    if (needs.has_correlations()) wanted["correlations"] = correlations_word(needs);
    const Json answer = ask("POST", subprocess, "/compile", wanted);
    for (const Json& warning : read_list(member(answer, "warnings"), "warnings")) {
      if (!std::exchange(has_warned_, true)) spdlog::warn("{}", read_text(warning, "a warning"));
    }
    return read_kernel(member(answer, "kernel"));
  }

  void evaluate(std::size_t subprocess, const Events& events, const Results& results) override {
    // For the warning that a lower precision may bring. It needs the card's own scale of the running.
    if (has_single(options_.precision) &&
        !with_stand_in_scale(loaded_.parameters, event_inputs(loaded_.parameters.model(), events)) &&
        compiled_.insert(subprocess).second)
      compile(subprocess, {});
    if (most_body_bytes_ == 0) {
      http::Request request = request_for("GET", std::string(health_path));
      most_body_bytes_ =
          read_count(member(json_in(client_.send(request)), "max_body_bytes"), "max_body_bytes");
    }
    transfer(events, results, loaded_.extents(subprocess, OutputSet(results)), most_body_bytes_,
             [&](http::Request request) { return send(subprocess, std::move(request)); });
  }

  tune::Outcome tune(std::size_t subprocess, const tune::TuneOptions& options) {
    // If this program is killed, the server is soon free for others' tunings.
    constexpr double timeout = 60;
    Json state = ask("POST", subprocess, "/tuning",
                     {{"seconds", options.seconds},
                      {"energy", options.events.energy},
                      {"seed", options.events.seed},
                      {"store", options.store},
                      {"timeout", timeout}});
    try {
      while (state["state"] == "running") {
        if (options.on_trial) options.on_trial(tuning_in(state));
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        revision_.clear();  // the winner brings a new one
        state = ask("GET", subprocess, "/tuning");
      }
    } catch (...) {
      client_.send_briefly(request_for("DELETE", path_of_subprocess(id_, subprocess) + "/tuning"));
      throw;
    }
    if (state["state"] != "done")
      throw SystemError("the server at {}: {}", client_.url(), read_text(state["error"], "error"));
    tune::Outcome outcome{tuning_in(state), read_flag(state["stored"], "stored")};
    outcome.tuning.winner = read_count(state["winner"], "winner", outcome.tuning.trials.size() - 1);
    outcome.tuning.refused = read_count(state["refused"], "refused");
    outcome.tuning.is_complete = read_flag(state["complete"], "complete");
    set_schedule(subprocess, schedule(subprocess));
    return outcome;
  }

 private:
  struct Setting {
    Json body;
    bool is_sent = false;
  };

  static tune::Tuning tuning_in(const Json& state) {
    tune::Tuning tuning;
    for (const Json& trial : read_list(member(state, "trials"), "trials"))
      tuning.trials.push_back(read_trial(trial));
    return tuning;
  }

  void require_success(const http::Response& response) const {
    if (response.status / 100 == 2) return;
    const Json body = failure_in(response);
    const Json& reason = member(body, "error");
    if (!reason.is_string())
      throw SystemError("{} answers with the status {}; is it a feynjit server?", client_.url(),
                        response.status);
    if (has_fault(response, http::faults::no_tuning))
      throw SystemError("the server at {} has lost the tuning, as it does at a restart", client_.url());
    const std::string message = fmt::format("the server at {}: {}", client_.url(), reason.get<std::string>());
    if (is_the_users_fault(response)) throw UserError({}, "{}", message);
    throw SystemError("{}", message);
  }

  [[nodiscard]] Json json_in(const http::Response& response) const {
    require_success(response);
    if (response.content_type() == json_type) return parse_object(response.body.text());
    throw SystemError("{} does not answer in JSON; is it a feynjit server?", client_.url());
  }

  void unload() {
    if (!client_.notice_fork() && !id_.empty())
      client_.send_briefly(request_for("DELETE", path_of_process(id_)));
    id_.clear();
  }

  void load() {
    http::Request request =
        request_for("POST", std::string(processes_path),
                    {{"card", card_}, {"options", client_options(options_)}, {"parameters", inputs_}});
    const http::Response response = client_.send(request);
    const Json answer = json_in(response);
    revision_ = response.field(lower_case(revision_field));
    id_ = read_text(member(answer, "id"), "id");
    const auto is_same = [](const Json& theirs, const SubprocessInfo& ours) {
      return member(theirs, "name") == ours.name && member(theirs, "diagrams") == ours.diagrams;
    };
    if (member(answer, "fingerprint") != fingerprint_ ||
        !std::ranges::equal(read_list(member(answer, "subprocesses"), "subprocesses"), loaded_.infos,
                            is_same)) {
      unload();
      throw UserError(
          {},
          "the server at {} has another model '{}' than this machine, or reads it otherwise; give both "
          "the same files and the same version of feynjit",
          client_.url(), model_);
    }
    sent_inputs_ = inputs_;
    summaries_.clear();
    for (auto& [key, setting] : settings_) setting.is_sent = false;
  }

  /// None if the server has lost the handle or it has changed, unless this is the last try.
  std::optional<http::Response> send_to_handle(http::Request& request, bool is_last_try) {
    const std::string field = lower_case(revision_field);
    request.fields.erase(field);
    if (!revision_.empty()) request.fields[field] = revision_;
    http::Response response = client_.send(request);
    const bool has_changed = has_fault(response, http::faults::changed);
    if (has_changed) unload();
    if ((has_changed || has_fault(response, http::faults::no_process)) && !is_last_try) return std::nullopt;
    require_success(response);
    revision_ = response.field(field);
    return response;
  }

  /// False if the server has lost the handle.
  bool bring_up_to_date(bool is_last_try) {
    if (client_.notice_fork() || id_.empty()) load();
    if (has_new_inputs_ && inputs_ != sent_inputs_) {
      http::Request request =
          request_for("PATCH", path_of_process(id_) + "/parameters", {{"parameters", inputs_}});
      if (!send_to_handle(request, is_last_try)) return false;
      sent_inputs_ = inputs_;
      summaries_.clear();
    }
    has_new_inputs_ = false;
    for (auto& [key, setting] : settings_) {
      if (setting.is_sent) continue;
      http::Request request =
          request_for("PUT", path_of_subprocess(id_, key.first) + key.second, setting.body);
      if (!send_to_handle(request, is_last_try)) return false;
      setting.is_sent = true;
    }
    return true;
  }

  /// The request's target is what follows the subprocess's path.
  http::Response send(std::size_t subprocess, http::Request request) {
    constexpr int most_tries = 3;
    const std::string target = request.target;
    for (int tries = 1;; ++tries, id_.clear()) {
      if (!bring_up_to_date(tries == most_tries)) continue;
      request.target = path_of_subprocess(id_, subprocess) + target;
      if (auto response = send_to_handle(request, tries == most_tries)) return std::move(*response);
    }
  }

  Json ask(const char* method, std::size_t subprocess, const char* target, const Json& body = {}) {
    return json_in(send(subprocess, request_for(method, target, body)));
  }

  LoadedCard& loaded_;
  const Options& options_ = loaded_.options;
  Client client_;
  std::string card_, model_, fingerprint_;
  Json inputs_, sent_inputs_ = Json::object();
  bool has_new_inputs_ = false, has_warned_ = false;
  std::map<std::pair<std::size_t, std::string>, Setting> settings_;  // by subprocess and route
  std::string id_;        // of its handle; empty until it is loaded
  std::string revision_;  // empty for any
  std::map<std::size_t, Summary> summaries_;
  std::set<std::size_t> compiled_;
  std::size_t most_body_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Engine> connect(LoadedCard& card) { return std::make_unique<RemoteEngine>(card); }

tune::Outcome tune_where_it_runs(Process& process, std::size_t subprocess, const tune::TuneOptions& options) {
  auto* const engine = dynamic_cast<RemoteEngine*>(&process.engine());
  return engine != nullptr ? engine->tune(subprocess, options)
                           : tune::tune_subprocess(process, subprocess, options);
}

}  // namespace feynjit::remote
