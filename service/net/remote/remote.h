// The remote back end: a Process whose kernels run in `feynjit serve`.
#pragma once

#include "service/engine/engine.h"
#include "service/tools/tune/tune.h"

namespace feynjit::remote {

/// For Options::connect. The server hears of the process at the first call that needs it.
std::unique_ptr<Engine> connect(LoadedCard& card);

/// As tune::tune_subprocess, for any back end. A server searches by itself, so that no network is timed.
tune::Outcome tune_where_it_runs(Process& process, std::size_t subprocess, const tune::TuneOptions& options);

}  // namespace feynjit::remote
