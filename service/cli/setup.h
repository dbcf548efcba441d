// The steps from a request to a kernel that is ready to run.
#pragma once

#include <cstddef>

#include "service/cli/console.h"
#include "service/cli/request.h"
#include "service/frontend/phase_space.h"

namespace feynjit::cli {

void check_model_path(const Request& request);
/// The request's, with their steps shown on `console` unless it has its own way.
Options options_with_steps(const Request& request, Console& console);

ProcessCard load_card(const Request& request, Console& console);
/// Those of --param-card, else the model's.
Parameters load_parameters(const Request& request, const ProcessCard& card);
/// With the param card and the numbering applied, and its steps shown on `console`.
Process load_process(const Request& request, Console& console);
Process load_process(const Request& request, Console& console, ProcessCard card);

/// Compiles a subprocess, and throws SystemError if the result is for other hardware.
KernelInfo compile_to_run(Process& process, std::size_t subprocess, Detail detail = Detail::value);

/// The seed and the energy of the request's random events. The count is left at zero.
RandomEvents random_events_for(const Request& request, const Process& process, std::size_t subprocess);

}  // namespace feynjit::cli
