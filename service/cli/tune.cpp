#include "service/tools/tune/tune.h"

#include <cmath>

#include <spdlog/spdlog.h>

#include "ir/support/pending_file.h"
#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"
#include "service/net/remote/remote.h"
#include "service/tools/tune/plot.h"

namespace feynjit::cli {
namespace {

Report trial_row(const Request& request, const tune::Tuning& tuning, std::size_t index) {
  const tune::Trial& trial = tuning.trials[index];
  Report row = {{"trial", index + 1},
                {"diagrams_per_group", trial.largest_group()},
                {"fusion", fusion_words().word_for(trial.summary.fusion)},
                {"unrolled", trial.summary.unrolled}};
  add_shape(row, trial.summary.shape);
  if (request.json || is_gpu(request.options.backend)) {
    row["colour_sum"] = colour_sum_words().word_for(trial.kernel.colour_sum);
    row["graphs"] = trial.kernel.graphs;
  } else {
    for (const char* key : {"events_per_block", "threads_per_block"}) row.erase(key);
  }
  row["events_per_second"] = trial.rate;
  row["relative"] = tuning.relative_rate(index);
  row["rounds"] = trial.rounds;
  if (request.json) return row;
  row["events_per_second"] = fmt::format("{:.4g}", trial.rate);
  row["relative"] = fmt::format("{:.2f}", tuning.relative_rate(index));
  row["note"] = index == 0               ? (tuning.winner == 0 ? "auto, winner" : "auto")
                : index == tuning.winner ? "winner"
                                         : "-";
  return row;
}

Report describe(const Request& request, const std::string& name, const tune::Outcome& outcome) {
  const tune::Tuning& tuning = outcome.tuning;
  Report rows = Report::array();
  for (std::size_t index = 0; index < tuning.trials.size(); ++index)
    rows.push_back(trial_row(request, tuning, index));
  return {
      {"subprocess", name},          {"device", tuning.trials[0].kernel.device},
      {"winner", tuning.winner + 1}, {"gain", std::round(1000 * tuning.relative_rate(tuning.winner)) / 1000},
      {"stored", outcome.is_stored}, {"complete", tuning.is_complete},
      {"refused", tuning.refused},   {"trials", rows}};
}

std::string progress(const std::string& name, const tune::Tuning& so_far) {
  double best = 1;
  for (std::size_t trial = 0; trial < so_far.trials.size(); ++trial)
    best = std::max(best, so_far.relative_rate(trial));
  return fmt::format("tuning {}: {} trials, the best at {:.2f} of auto", name, so_far.trials.size(), best);
}

/// Better known before the search than after it.
void check_plot_file(const std::filesystem::path& plot) {
  if (plot == "-") throw UserError({}, "--plot needs a file, since the report goes to standard output");
  std::error_code error;
  if (plot.has_parent_path() && !std::filesystem::is_directory(plot.parent_path(), error))
    throw UserError({}, "--plot: '{}' is not a folder", plot.parent_path().string());
}

}  // namespace

void run_tune(const Request& request, Console& console) {
  const Stopwatch stopwatch;
  check_plot_file(request.output);
  // The search's own progress would be hidden by the steps of each trial.
  Request silent = request;
  bool is_searching = false;
  silent.options.on_step = [&](std::string_view step) {
    if (!is_searching) console.step(step);
  };
  Process process = load_process(silent, console);
  is_searching = true;

  const std::vector<std::size_t> chosen = choose_some(request, process);
  Report reports = Report::array();
  std::vector<tune::Panel> panels;
  for (const std::size_t subprocess : chosen) {
    const std::size_t left = chosen.size() - panels.size();
    const double seconds = request.tune_seconds - stopwatch.seconds();
    if (seconds <= 0 && !panels.empty()) {
      spdlog::warn("no time was left for the last {} subprocesses; give more --seconds", left);
      break;
    }
    const std::string& name = process.subprocesses()[subprocess].name;
    const tune::Outcome outcome = remote::tune_where_it_runs(
        process, subprocess,
        {.seconds = std::max(seconds, 1e-3) / static_cast<double>(left),
         .events = random_events_for(request, process, subprocess),
         .on_trial = [&](const tune::Tuning& so_far) { console.step(progress(name, so_far)); }});
    if (!outcome.is_stored) spdlog::warn("the time allowed no comparison for {}; give more --seconds", name);
    reports.push_back(describe(request, name, outcome));
    if (!request.json) console.print((panels.empty() ? "" : "\n") + render(reports.back(), false));
    panels.push_back({name + " on " + outcome.tuning.trials[0].kernel.device, outcome.tuning});
  }
  if (request.json)
    console.print(render({{"seconds", stopwatch.seconds()}, {"subprocesses", reports}}, true));
  if (!request.output.empty()) replace_file(request.output, tune::plot(panels));
}

}  // namespace feynjit::cli
