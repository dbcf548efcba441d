#include "service/cli/setup.h"

#include <spdlog/spdlog.h>

#include "service/cli/subprocess_choice.h"
#include "service/lhe/reader.h"
#include "service/numbering/process_numbering.h"

namespace feynjit::cli {

void check_model_path(const Request& request) {
  for (const std::filesystem::path& folder : request.model_path) {
    std::error_code error;
    if (!std::filesystem::is_directory(folder, error)) {
      throw UserError({}, "--model-path: '{}' is not a folder", folder.string());
    }
  }
}

Options options_with_steps(const Request& request, Console& console) {
  Options options = request.options;
  if (!options.on_step) options.on_step = [&console](std::string_view step) { console.step(step); };
  return options;
}

ProcessCard load_card(const Request& request, Console& console) {
  check_model_path(request);
  if (lhe::is_event_file(request.card)) {
    throw UserError({request.card.string()},
                    "this is an event file or its banner, which stands for a process card only where `eval` "
                    "reads Les Houches --events; copy the lines of its <MG5ProcCard> to a file");
  }
  console.step("reading " + request.card.string());
  return read_process_card(request.card, request.model_path);
}

Parameters load_parameters(const Request& request, const ProcessCard& card) {
  Parameters parameters(card.model);
  if (request.param_card) parameters.read_card(*request.param_card);
  return parameters;
}

Process load_process(const Request& request, Console& console) {
  return load_process(request, console, load_card(request, console));
}

Process load_process(const Request& request, Console& console, ProcessCard card) {
  Process process(std::move(card), options_with_steps(request, console));
  if (request.param_card) {
    Parameters parameters = process.parameters();
    parameters.read_card(*request.param_card);
    process.set_parameters(std::move(parameters));
  }
  if (request.numbering) use_numbering(process, choose_one(request, process), *request.numbering);
  return process;
}

KernelInfo compile_to_run(Process& process, std::size_t subprocess, Detail detail) {
  KernelInfo kernel = process.compile(subprocess, detail);
  if (!kernel.runs_here) {
    throw SystemError(
        "the kernel for {} is in the cache, but this machine cannot run it; `feynjit compile` only compiles",
        kernel.device);
  }
  return kernel;
}

RandomEvents random_events_for(const Request& request, const Process& process, std::size_t subprocess) {
  const auto [incoming, masses] = external_masses(process, subprocess);
  if (request.energy && (incoming == 1 || masses.size() == incoming + 1)) {
    spdlog::warn("--energy has no effect: a mass fixes the energy of {}",
                 process.subprocesses()[subprocess].name);
  }
  return {.seed = request.seed, .energy = request.energy.value_or(usual_energy(process, subprocess))};
}

}  // namespace feynjit::cli
