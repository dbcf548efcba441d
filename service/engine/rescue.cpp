// Redoes at the next precision the events whose estimated error is too large.
#include "service/engine/local_engine.h"
#include "service/engine/selection.h"

namespace feynjit {
namespace {

Precision finer(Precision precision) { return has_single(precision) ? Precision::fp64 : Precision::quad; }

}  // namespace

bool LocalEngine::rescues(Precision precision) const {
  return options_.rescue > 0 && precision != Precision::quad;
}

void LocalEngine::run_and_rescue(std::size_t subprocess, const Events& events, Results results,
                                 Precision precision) {
  if (!rescues(precision)) return run(subprocess, events, results, precision);
  const bool wants_errors = results.errors != nullptr;
  std::vector<double> errors(wants_errors ? 0 : events.count);
  if (!wants_errors) results.errors = errors.data();
  run(subprocess, events, results, precision);
  std::vector<std::size_t> doubtful;
  for (std::size_t event = 0; event < events.count; ++event) {
    if (results.errors[event] > options_.rescue) doubtful.push_back(event);
  }
  if (doubtful.empty()) return;
  if (!wants_errors) results.errors = nullptr;
  evaluate_selection(doubtful, events, results, card_.extents(subprocess, OutputSet(results)),
                     [&](const Events& some, const Results& theirs) {
                       run_and_rescue(subprocess, some, theirs, finer(precision));
                     });
}

}  // namespace feynjit
