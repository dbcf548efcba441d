// The routes that show what is made of a subprocess, and change how it is made.
#include <cmath>

#include "service/engine/frontend/phase_space.h"
#include "service/engine/frontend/words.h"
#include "service/net/protocol/json_forms.h"
#include "service/net/protocol/target.h"
#include "service/net/server/answers.h"
#include "service/tools/draw/svg.h"

namespace feynjit::server {
namespace {

using namespace protocol;
using http::Refusal;
using http::Response;

/// For an answer whose size a client can drive up.
Response respond_at_length(Call& call, std::string_view type, const std::string& text) {
  reserve_answer(call, text.size());
  return {200, type, http::Bytes(text)};
}

std::shared_ptr<TuningRecord> tuning_of(const Call& call) {
  if (auto record = call.loaded.handle->tuning(call.subprocess)) return record;
  throw Refusal(http::faults::no_tuning, "this subprocess has not been tuned");
}

}  // namespace

Response get_subprocess(Call& call) {
  const Use use = kernel_for(call);
  return respond(json_of(use.kernel->summary(use.caller)));
}

Response compile(Call& call) {
  const Json json = json_body(call);
  check_members(json, "a compilation", {"detail", "errors", "correlations"});
  Needs needs = detail_words().parse("detail", read_optional(json, "detail", read_text).value_or("value"));
  needs.errors = read_optional(json, "errors", read_flag).value_or(false);
  needs =
      needs | parse_correlations("correlations", read_optional(json, "correlations", read_text).value_or(""));
  const Use use = kernel_for(call, needs);
  const Kernel::Compiled& compiled = use.kernel->compile(use.caller);
  return respond({{"kernel", json_of(compiled.info)}, {"warnings", compiled.warnings}});
}

Response draw_diagrams(Call& call) {
  const http::Fields query = call.exchange.request.query();
  const std::uint64_t first = count_in(query, "first", 1, 1), limit = count_in(query, "limit", 100, 1, 500);
  const auto permit = call.context.workshop.compiling.enter(call.asker.check_presence);
  auto [memory, process] = call.loaded.handle->errand(recipe_for(call), true);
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
  Needs needs = detail_words().parse("detail", query.emplace("detail", "value").first->second);
  needs.errors = parse_flag("errors", query.emplace("errors", "off").first->second);
  needs = needs | parse_correlations("correlations", query["correlations"]);
  const auto permit = call.context.workshop.compiling.enter(call.asker.check_presence);
  return respond_at_length(
      call, plain_text,
      call.loaded.handle->errand(recipe_for(call), true).process.emit(call.subprocess, stage, needs));
}

Response get_numbering(Call& call) {
  const Recipe recipe = recipe_for(call);
  if (recipe.numbering) return respond(json_of(*recipe.numbering));
  const auto permit = call.context.workshop.compiling.enter(call.asker.check_presence);
  Errand errand = call.loaded.handle->errand(recipe, true);
  return respond_at_length(call, json_type, to_text(json_of(errand.process.numbering(call.subprocess))));
}

Response get_colour_matrix(Call& call) {
  const Recipe recipe = recipe_for(call);
  const auto permit = call.context.workshop.compiling.enter(call.asker.check_presence);
  Errand errand = call.loaded.handle->errand(recipe, true);
  if (recipe.numbering) errand.process.set_numbering(call.subprocess, *recipe.numbering);
  const std::vector<double> matrix = errand.process.colour_matrix(call.subprocess);
  const std::size_t flows = errand.process.numbering(call.subprocess).flows.size();
  constexpr std::size_t longest_number = 25;
  reserve_answer(call, matrix.size() * longest_number);
  std::string rows;
  for (std::size_t first = 0; first < matrix.size(); first += flows)
    rows +=
        fmt::format("{}[{}]", first > 0 ? "," : "", fmt::join(std::span(matrix).subspan(first, flows), ","));
  return {200, json_type, http::Bytes(fmt::format(R"({{"colour_matrix":[{}]}})", rows))};
}

Response set_numbering(Call& call) {
  changeable(call).set_numbering(call.subprocess, read_numbering(json_body(call)), call.asker);
  return {};
}

Response get_schedule(Call& call) { return respond(json_of(recipe_for(call).schedule)); }

Response set_schedule(Call& call) {
  changeable(call).set_schedule(call.subprocess, read_schedule(json_body(call), true), call.asker);
  return get_subprocess(call);
}

Response get_tuning(Call& call) {
  const std::shared_ptr<TuningRecord> record = tuning_of(call);
  if (!call.loaded.shared_revision) record->note_interest();
  const TuningRecord::Progress progress = record->read();
  // The winner may have taken its place just now.
  call.loaded.handle->check_revision(call.asker);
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
  Handle& handle = changeable(call);
  const Json json = json_body(call);
  check_members(json, "a tuning", {"seconds", "energy", "seed", "store", "timeout"});
  const double seconds = read_optional(json, "seconds", read_real).value_or(60);
  if (seconds <= 0 || seconds > most_seconds)
    throw UserError({}, "seconds must be above 0, and {} at most", most_seconds);
  const double timeout = read_optional(json, "timeout", read_real).value_or(HUGE_VAL);
  if (timeout <= 0) throw UserError({}, "timeout must be above 0");
  const Json& seed = member(json, "seed");
  const auto energy = read_optional(json, "energy", read_real);
  Errand errand = handle.errand(recipe_for(call), false);
  const RandomEvents events{.seed = seed.is_null() ? 1 : read_count(seed, "seed"),
                            .energy = energy ? *energy : usual_energy(errand.process, call.subprocess)};
  const tune::TuneOptions options{seconds, events, read_optional(json, "store", read_flag).value_or(false)};
  call.asker.check_presence();
  call.context.tuner.start(call.loaded.handle, call.subprocess, std::move(errand), options, timeout);
  // It has started at the wanted revision, even if it has ended already.
  call.asker.wanted_revision.reset();
  Response response = get_tuning(call);
  response.status = 202;
  return response;
}

Response stop_tuning(Call& call) {
  require_right_to_end(call);
  tuning_of(call)->is_cancelled = true;
  return {};
}

}  // namespace feynjit::server
