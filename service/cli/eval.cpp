#include <algorithm>
#include <set>

#include <spdlog/spdlog.h>

#include "service/cli/event_source.h"
#include "service/cli/result_table.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"

namespace feynjit::cli {
namespace {

/// Enough events to keep the hardware busy, and few enough for small memory and early output.
std::size_t chunk_size(const Options& options, std::size_t row_numbers) {
  constexpr std::size_t on_gpu = 131072, most_numbers = std::size_t{1} << 22U;
  const std::size_t on_cpu = std::max<std::size_t>(4096, 1024 * static_cast<std::size_t>(options.threads));
  const std::size_t busy = is_gpu(options.backend) ? on_gpu : std::min(on_cpu, on_gpu);
  return std::clamp<std::size_t>(most_numbers / (row_numbers + 1), 1, busy);
}

class Evaluation {
 public:
  Evaluation(const Request& request, Console& console)
      : request_(request),
        console_(console),
        process_(load_process(request, console)),
        source_(request, process_),
        table_(request, process_, source_.subprocess()) {}

  void run() {
    while (source_.read(chunk_, chunk_size(request_.options, table_.row_numbers()))) {
      compile_what_is_new();
      console_.step(request_.random ? fmt::format("{} of {} events done", chunk_.first, *request_.random)
                                    : fmt::format("{} events done", chunk_.first));
      evaluate();
      if (std::ranges::count(request_.columns, Column::status) == 0) require_good_status();
      console_.print(table_.text(chunk_));
    }
    if (chunk_.first == 0 && request_.events)
      spdlog::warn("{}: the table has no events", request_.events->string());
  }

 private:
  void compile_what_is_new() {
    const auto compile = [this](std::size_t subprocess) {
      if (compiled_.insert(subprocess).second) compile_to_run(process_, subprocess, table_.detail());
    };
    if (const auto subprocess = source_.subprocess()) compile(*subprocess);
    std::ranges::for_each(chunk_.subprocess, compile);
  }

  void evaluate() {
    Events events{.count = chunk_.count,
                  .momenta = chunk_.momenta.data(),
                  .event_stride = chunk_.momenta.size() / chunk_.count,
                  .alpha_s = chunk_.alpha_s.empty() ? nullptr : chunk_.alpha_s.data()};
    source_.choices().hand_over(chunk_, events);
    const Results results = table_.make_room(chunk_.count);
    if (const auto subprocess = source_.subprocess()) {
      process_.evaluate(*subprocess, events, results);
    } else {
      process_.evaluate(chunk_.subprocess, events, results);
    }
  }

  /// The source has already refused bad momenta and a bad alpha_s.
  [[nodiscard]] std::string fault(EventStatus status, std::size_t row) {
    if (status == EventStatus::not_finite || status == EventStatus::bad_input)
      return "the value is not finite, as on the pole of a propagator without a width";
    const std::size_t subprocess =
        chunk_.subprocess.empty() ? source_.subprocess().value_or(0) : chunk_.subprocess[row];
    return source_.choices().fault(status, chunk_, row, process_.numbering(subprocess));
  }

  void require_good_status() {
    const std::vector<EventStatus>& status = table_.status();
    const auto bad = std::ranges::find_if(status, [](EventStatus one) { return one != EventStatus::ok; });
    if (bad == status.end()) return;
    const auto row = static_cast<std::size_t>(bad - status.begin());
    const EventPlace place = source_.place(chunk_, row);
    throw UserError(place.location(), "event {}: {}; add `status` to --columns to mark such events and go on",
                    place.number, fault(*bad, row));
  }

  const Request& request_;
  Console& console_;
  Process process_;
  EventSource source_;
  ResultTable table_;
  std::set<std::size_t> compiled_;
  EventChunk chunk_;
};

}  // namespace

void run_eval(const Request& request, Console& console) { Evaluation(request, console).run(); }

}  // namespace feynjit::cli
