#include "service/tools/check/check.h"

#include <cmath>
#include <map>

#include <spdlog/spdlog.h>

#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"

namespace feynjit::cli {
namespace {

using check::Verdict;

constexpr std::uint64_t usual_events = 8;
/// Without widths, a round energy would be the pole of a resonance with a round mass.
constexpr double off_round = 1.0371;

/// The back end that the request names, else all that compile.
std::vector<check::Candidate> candidates(const Request& request, Options options) {
  const auto name = [&options] {
    const std::string backend = backend_words().word_for(options.backend);
    const std::string precision = " in " + precision_words().word_for(options.precision);
    return backend + (options.precision == Precision::fp64 ? "" : precision) +
           (options.rescue > 0 ? " with a rescue" : "");
  };
  if (request.gives("backend")) {
    const bool is_the_reference = options.backend == Backend::interpreter &&
                                  options.precision == Precision::fp64 && options.rescue == 0;
    if (is_the_reference) return {};
    return {{name(), options}};
  }
  std::vector<check::Candidate> all;
  for (const Backend backend : {Backend::cpu, Backend::cuda, Backend::hip}) {
    options.backend = backend;
    all.push_back({name(), options, check::absence_of(backend)});
  }
  return all;
}

Report test_row(const check::Outcome& outcome, bool as_json) {
  const auto number = [&](double check::Difference::* member) {
    if (!outcome.worst) return Report();
    const double size = std::abs(*outcome.worst.*member);
    return as_json ? Report(size) : Report(fmt::format("{:.1e}", size));
  };
  static const Words<Verdict> verdicts{
      {{"passed", Verdict::passed}, {"failed", Verdict::failed}, {"skipped", Verdict::not_applicable}}};
  return {{"test", outcome.test},
          {"result", verdicts.word_for(outcome.verdict)},
          {"deviation", number(&check::Difference::deviation)},
          {"tolerance", number(&check::Difference::tolerance)},
          {"note", outcome.note.empty() ? Report() : Report(outcome.note)}};
}

}  // namespace

void run_check(const Request& request, Console& console) {
  const ProcessCard card = load_card(request, console);
  const Options options = options_with_steps(request, console);
  check::Checker checker(card, load_parameters(request, card), options, candidates(request, options));

  Report reports = Report::array();
  std::map<Verdict, std::size_t> counts;
  for (const std::size_t subprocess : choose_some(request, checker.process())) {
    RandomEvents events = random_events_for(request, checker.process(), subprocess);
    events.count = request.random.value_or(usual_events);
    if (!request.energy) events.energy *= off_round;
    Report rows = Report::array();
    for (const check::Outcome& outcome : checker.run(subprocess, events)) {
      rows.push_back(test_row(outcome, request.json));
      ++counts[outcome.verdict];
    }
    reports.push_back({{"subprocess", checker.process().subprocesses()[subprocess].name}, {"tests", rows}});
    if (!request.json) console.print(render(reports.back(), false) + "\n");
  }
  const std::size_t passed = counts[Verdict::passed], failed = counts[Verdict::failed];
  Report totals = {{"passed", passed}, {"failed", failed}, {"skipped", counts[Verdict::not_applicable]}};
  if (request.json) totals["subprocesses"] = reports;
  console.print(render(totals, request.json));
  if (passed + failed == 0) spdlog::warn("no test applies, so nothing is known; do the couplings vanish?");
  if (failed > 0) throw std::runtime_error(fmt::format("{} of {} tests failed", failed, failed + passed));
}

}  // namespace feynjit::cli
