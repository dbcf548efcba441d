// Redoes at the next precision the events whose estimated error is too large.
#include "service/engine/process_state.h"

namespace feynjit {
namespace {

Precision finer(Precision precision) { return has_single(precision) ? Precision::fp64 : Precision::quad; }

}  // namespace

bool Process::State::rescues(Precision precision) const {
  return options.rescue > 0 && precision != Precision::quad;
}

void Process::State::run_and_rescue(std::size_t subprocess, const Events& events, Results results,
                                    Precision precision) {
  if (!rescues(precision)) return run(subprocess, events, results, precision);
  const bool wants_errors = results.errors != nullptr;
  std::vector<double> errors(wants_errors ? 0 : events.count);
  if (!wants_errors) results.errors = errors.data();
  run(subprocess, events, results, precision);
  std::vector<std::size_t> doubtful;
  for (std::size_t event = 0; event < events.count; ++event) {
    if (results.errors[event] > options.rescue) doubtful.push_back(event);
  }
  if (doubtful.empty()) return;
  if (!wants_errors) results.errors = nullptr;
  evaluate_selection(doubtful, events, results, row_widths(subprocess, detail_for(events, results)),
                     [&](const Events& some, const Results& theirs) {
                       run_and_rescue(subprocess, some, theirs, finer(precision));
                     });
}

RowWidths Process::State::row_widths(std::size_t subprocess, Detail detail) {
  const Program& program = plan(subprocess).program;
  RowWidths widths{.momenta = 4 * static_cast<std::size_t>(program.legs),
                   .orders = static_cast<std::size_t>(program.outputs),
                   .helicity_values = program.helicities};
  if (detail == Detail::value) return widths;
  widths.shares = numbering(subprocess).channels.size();
  widths.amplitudes = 2 * program.helicities * numbering(subprocess).flows.size();
  return widths;
}

}  // namespace feynjit
