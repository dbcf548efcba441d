#include <algorithm>
#include <cmath>
#include <set>

#include <spdlog/spdlog.h>

#include "service/cli/event_source.h"
#include "service/cli/result_table.h"
#include "service/cli/row_output.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"
#include "service/engine/event_parameters.h"
#include "service/engine/input_faults.h"

namespace feynjit::cli {
namespace {

/// Enough events to keep the hardware busy, and few enough for small memory and early output.
std::size_t chunk_size(const Options& options, std::size_t row_numbers) {
  constexpr std::size_t on_gpu = 131072, most_numbers = std::size_t{1} << 22U;
  const std::size_t on_cpu = std::max<std::size_t>(4096, 1024 * static_cast<std::size_t>(options.threads));
  const std::size_t busy = is_gpu(options.backend) ? on_gpu : std::min(on_cpu, on_gpu);
  return std::clamp<std::size_t>(most_numbers / (row_numbers + 1), 1, busy);
}

struct Task {
  std::string file;
  EventChunk chunk;  ///< random events are only counted, and the rank that evaluates them draws them
};

/// The first rank's number of a subprocess means nothing to a rank with another card.
Process load_on_each_rank(const Request& request, Console& console, const ranks::Ranks& ranks) {
  Process process = load_process(request, console);
  ranks.require_same_files();
  event_inputs(process.model(), {.parameter_names = request.event_parameters});
  return process;
}

class Evaluation {
 public:
  Evaluation(const Request& request, Console& console, const ranks::Ranks& ranks)
      : request_(request),
        console_(console),
        ranks_(ranks),
        process_(load_on_each_rank(request, console, ranks)),
        source_(ranks.is_first() || request.random ? std::make_unique<EventSource>(request, process_)
                                                   : nullptr),
        subprocess_(ranks.from_first([this] { return source_->subprocess(); })),
        choices_(request),
        table_(request, process_, subprocess_) {}

  void run() {
    warn_if_alpha_s_is_set_in_vain();
    RowOutput output(request_, console_, ranks_);
    ranks_.share<Task, std::string>({chunk_size(request_.options, table_.row_numbers()),
                                     [this](Task& task, std::size_t limit) { return next(task, limit); },
                                     [this](Task& task, std::string& rows) { work(task, rows); },
                                     [&output](const std::string& rows) { output.write(rows); }});
    if (ranks_.is_first() && dealt_ == 0 && request_.events)
      spdlog::warn("{}: the table has no events", request_.events->string());
    output.commit();
  }

 private:
  void warn_if_alpha_s_is_set_in_vain() const {
    if (!ranks_.is_first() || !source_->brings_alpha_s()) return;
    const ParameterTable& table = process_.model().parameters;
    for (const auto& [name, value] : request_.settings) {
      if (table.alpha_s && table.find_in_any_case(name) == table.alpha_s)
        spdlog::warn("--set {} has no effect: each event brings its own alpha_s", name);
    }
  }

  bool next(Task& task, std::size_t limit) {
    if (request_.random) {
      task.chunk.first = dealt_;
      task.chunk.count = std::min<std::uint64_t>(limit, *request_.random - dealt_);
    } else if (source_->read(task.chunk, limit)) {
      task.file = source_->place(task.chunk, 0).file;
    }
    dealt_ += task.chunk.count;
    return task.chunk.count > 0;
  }

  void work(Task& task, std::string& rows) {
    EventChunk& chunk = task.chunk;
    if (request_.random) {
      source_->seek(chunk.first);
      source_->read(chunk, chunk.count);
    }
    if (compiled_.empty() && is_massless_phase_space(chunk)) admit_massless_phase_space(task);
    if (takes_massless_) require_massless(task);
    if (request_.event_parameters.empty()) compile_what_is_new(chunk);
    console_.step(request_.random ? fmt::format("{} of {} events done", chunk.first, *request_.random)
                                  : fmt::format("{} events done", chunk.first));
    evaluate(chunk);
    if (!request_.has_column(Column::status)) require_good_status(task);
    rows = table_.text(chunk);
  }

  static std::span<const double> momenta_of(const EventChunk& chunk, std::size_t row) {
    const std::size_t width = chunk.momenta.size() / chunk.count;
    return std::span(chunk.momenta).subspan(row * width, width);
  }

  /// Test tables, such as madgraph4gpu's, give no particle a mass, and MadGraph evaluates them. No mistake
  /// of units or order looks like that, but a mass that --set brings in does.
  [[nodiscard]] bool is_massless_phase_space(const EventChunk& chunk) const {
    if (!subprocess_ || request_.options.allow_off_shell || !request_.settings.empty() ||
        !request_.event_parameters.empty())
      return false;
    const std::span<const double> first = momenta_of(chunk, 0);
    const ExternalMasses legs = external_masses(process_, *subprocess_);
    return first.size() == 4 * legs.masses.size() && are_all_massless(first) &&
           explain_momenta(first, legs) && !explain_momenta(first, legs, true);
  }

  void admit_massless_phase_space(const Task& task) {
    spdlog::warn(
        "{}: no momentum has a mass, though the process has heavy particles; the values are MadGraph's for "
        "such test points, and not physical",
        task.file);
    Options options = process_.options();
    options.allow_off_shell = true;
    Process lenient(process_, std::move(options));
    lenient.set_parameters(process_.parameters());
    if (request_.numbering) lenient.set_numbering(*subprocess_, process_.numbering(*subprocess_));
    process_ = std::move(lenient);
    takes_massless_ = true;
  }

  static void require_massless(const Task& task) {
    for (std::size_t row = 0; row < task.chunk.count; ++row) {
      if (are_all_massless(momenta_of(task.chunk, row))) continue;
      throw UserError({task.file, task.chunk.lines[row]},
                      "event {} is not massless, as those before it are; give all events the masses of the "
                      "process, or set --allow-off-shell",
                      task.chunk.first + row + 1);
    }
  }

  void compile_what_is_new(const EventChunk& chunk) {
    std::vector<std::size_t> fresh;
    const auto add = [&](std::size_t subprocess) {
      if (compiled_.insert(subprocess).second) fresh.push_back(subprocess);
    };
    if (subprocess_) add(*subprocess_);
    std::ranges::for_each(chunk.subprocess, add);
    if (fresh.size() > 1) process_.compile(fresh, table_.needs());
    for (const std::size_t subprocess : fresh) compile_to_run(process_, subprocess, table_.needs());
  }

  [[nodiscard]] Events events_of(const EventChunk& chunk) const {
    Events events{.count = chunk.count,
                  .momenta = chunk.momenta.data(),
                  .event_stride = chunk.momenta.size() / chunk.count,
                  .alpha_s = chunk.alpha_s.empty() ? nullptr : chunk.alpha_s.data()};
    choices_.hand_over(chunk, events);
    events.parameter_names = request_.event_parameters;
    events.parameters = chunk.parameters.empty() ? nullptr : chunk.parameters.data();
    return events;
  }

  void evaluate(const EventChunk& chunk) {
    const Events events = events_of(chunk);
    const Results results = table_.make_room(chunk.count);
    if (subprocess_) {
      process_.evaluate(*subprocess_, events, results);
    } else {
      process_.evaluate(chunk.subprocess, events, results);
    }
  }

  [[nodiscard]] std::string fault(EventStatus status, const EventChunk& chunk, std::size_t row) {
    const std::size_t subprocess = chunk.subprocess.empty() ? subprocess_.value_or(0) : chunk.subprocess[row];
    const Events events = events_of(chunk);
    if (status == EventStatus::bad_input || status == EventStatus::bad_momenta) {
      if (auto cause = explain_not_finite(momenta_of(chunk, row))) return *cause;
      if (auto cause = mistaken_input(process_, subprocess, events, row)) return *cause;
      if (status == EventStatus::bad_input && !chunk.alpha_s.empty() &&
          (!std::isfinite(chunk.alpha_s[row]) || chunk.alpha_s[row] < 0))
        return fmt::format("alpha_s is {}, and must lie between 0 and 1", chunk.alpha_s[row]);
      return "the momenta do not fit the process";
    }
    if (status == EventStatus::not_finite)
      return "the value is not finite, as on the pole of a propagator without a width";
    return choices_.fault(status, chunk, row, process_.numbering(subprocess));
  }

  void require_good_status(const Task& task) {
    const std::span<const EventStatus> status = table_.status();
    const auto bad = std::ranges::find_if(status, [](EventStatus one) { return one != EventStatus::ok; });
    if (bad == status.end()) return;
    const auto row = static_cast<std::size_t>(bad - status.begin());
    throw UserError({task.file, request_.random ? 0 : task.chunk.lines[row]},
                    "event {}: {}; add `status` to --columns to mark such events and go on",
                    task.chunk.first + row + 1, fault(*bad, task.chunk, row));
  }

  const Request& request_;
  Console& console_;
  const ranks::Ranks& ranks_;
  Process process_;
  std::unique_ptr<EventSource> source_;  ///< only the first rank reads a table
  std::optional<std::size_t> subprocess_;
  EventChoices choices_;
  ResultTable table_;
  std::set<std::size_t> compiled_;
  std::uint64_t dealt_ = 0;
  bool takes_massless_ = false;
};

}  // namespace

void run_eval(const Request& request, Console& console, const ranks::Ranks& ranks) {
  if (request.random && !request.event_parameters.empty())
    throw UserError({}, "--event-parameters names columns of a table; for random events use --set");
  if (ranks.from_first([&request] { return has_lhe_events(request); })) {
    if (!request.event_parameters.empty())
      throw UserError({}, "--event-parameters names columns of a table, and an event file has none");
    run_eval_lhe(request, console, ranks);
  } else {
    Evaluation(request, console, ranks).run();
  }
}

}  // namespace feynjit::cli
