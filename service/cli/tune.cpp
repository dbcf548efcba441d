#include "service/tools/tune/tune.h"

#include <cmath>
#include <map>

#include <spdlog/spdlog.h>

#include "service/cli/outputs.h"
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
  const bool with_gpu_knobs = request.json || is_gpu(request.options.backend);
  add_shape(row, trial.summary.shape, with_gpu_knobs);
  if (with_gpu_knobs) {
    row["colour_sum"] = colour_sum_words().word_for(trial.kernel.colour_sum);
    row["graphs"] = trial.kernel.graphs;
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
  if (!plot.empty() && is_standard_output(plot))
    throw UserError({}, "--plot needs a file, since the report goes to standard output");
  std::error_code error;
  if (plot.has_parent_path() && !std::filesystem::is_directory(plot.parent_path(), error))
    throw UserError({}, "--plot: '{}' is not a folder", plot.parent_path().string());
}

/// The subprocesses of one run, which share its time.
class Tunings {
 public:
  Tunings(const Request& request, Console& console, Process& process, const Stopwatch& stopwatch)
      : request_(request), console_(console), process_(process), stopwatch_(stopwatch) {}

  /// Leaves those in `waiting` that got no comparison.
  void share_time(std::vector<std::size_t>& waiting) {
    for (std::size_t left = waiting.size(); const std::size_t subprocess : waiting) {
      const double seconds = request_.tune_seconds - stopwatch_.seconds();
      if (seconds <= 0 && !outcomes_.empty()) break;
      search(subprocess, std::max(seconds, 1e-3) / static_cast<double>(left--));
    }
    std::erase_if(waiting,
                  [this](std::size_t one) { return outcomes_.contains(one) && outcomes_.at(one).is_stored; });
  }

  void explain(const std::vector<std::size_t>& without_comparison) const {
    std::size_t untouched = 0;
    for (const std::size_t subprocess : without_comparison) {
      if (outcomes_.contains(subprocess)) {
        spdlog::warn(
            "a second trial of {} would have taken longer than its share of the time, so nothing is stored; "
            "give more --seconds",
            name(subprocess));
      } else {
        ++untouched;
      }
    }
    if (untouched > 0)
      spdlog::warn("no time was left for the last {} subprocesses; give more --seconds", untouched);
  }

  /// Prints what is not yet printed, and draws the plot.
  void finish() {
    Report reports = Report::array();
    std::vector<tune::Panel> panels;
    for (const auto& [subprocess, outcome] : outcomes_) {
      if (!outcome.is_stored) print(subprocess);
      reports.push_back(describe(request_, name(subprocess), outcome));
      panels.push_back({name(subprocess) + " on " + outcome.tuning.trials[0].kernel.device, outcome.tuning});
    }
    if (request_.json)
      console_.print(render({{"seconds", stopwatch_.seconds()}, {"subprocesses", reports}}, true));
    if (!request_.output.empty()) write_output(request_.output, tune::plot(panels), console_);
  }

 private:
  [[nodiscard]] const std::string& name(std::size_t subprocess) const {
    return process_.subprocesses()[subprocess].name;
  }

  void search(std::size_t subprocess, double seconds) {
    const auto show = [&](const tune::Tuning& so_far) { console_.step(progress(name(subprocess), so_far)); };
    try {
      tune::Outcome outcome =
          remote::tune_where_it_runs(process_, subprocess,
                                     {.seconds = seconds,
                                      .events = random_events_for(request_, process_, subprocess),
                                      .on_trial = show});
      outcomes_[subprocess] = std::move(outcome);
    } catch (const tune::NotStored& failure) {
      outcomes_[subprocess] = {*failure.tuning};
      finish();
      throw;
    }
    if (outcomes_.at(subprocess).is_stored) print(subprocess);
  }

  void print(std::size_t subprocess) {
    if (request_.json) return;
    const Report report = describe(request_, name(subprocess), outcomes_.at(subprocess));
    console_.print((std::exchange(has_printed_, true) ? "\n" : "") + render(report, false));
  }

  const Request& request_;
  Console& console_;
  Process& process_;
  const Stopwatch& stopwatch_;
  std::map<std::size_t, tune::Outcome> outcomes_;
  bool has_printed_ = false;
};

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

  std::vector<std::size_t> waiting = choose_some(request, process);
  const bool is_shared = waiting.size() > 1;
  Tunings tunings(request, console, process, stopwatch);
  tunings.share_time(waiting);
  // What a share was too small for may fit in all that the others have left.
  if (is_shared) tunings.share_time(waiting);
  tunings.explain(waiting);
  tunings.finish();
}

}  // namespace feynjit::cli
