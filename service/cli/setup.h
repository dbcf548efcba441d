// The steps from a request to a kernel that is ready to run.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "service/cli/console.h"
#include "service/cli/request.h"
#include "service/engine/frontend/phase_space.h"

namespace feynjit::cli {

void check_model_path(const Request& request);
/// The request's, with their steps shown on `console` unless it has its own way.
Options options_with_steps(const Request& request, Console& console);

/// That of --bwcutoff, which goes before a run card's.
std::optional<double> given_bwcutoff(const Request& request);

/// The text of the card, if a CARD on the command line is a process and not a file.
std::optional<std::string> inline_card(const Request& request, const std::filesystem::path& card);
/// What messages and libraries call the card: its file, or "process".
std::filesystem::path card_name(const std::filesystem::path& card);
/// A file, or a process in the model of --model.
ProcessCard load_card(const Request& request, const std::filesystem::path& card,
                      Processes need = Processes::required);
ProcessCard load_card(const Request& request, Console& console);
/// For its model: the card need have no process, and --model may stand in for it.
ProcessCard load_model_card(const Request& request);

/// Whether any of --param-card, --apply-launch and --set is given.
bool gives_parameters(const Request& request);
/// The card's launch lines if --apply-launch is given, then --set.
void apply_settings(const Request& request, const ProcessCard& card, Parameters& parameters);
/// Those of --param-card, else the model's, with the settings applied.
Parameters load_parameters(const Request& request, const ProcessCard& card);
/// With those parameters and the numbering, and its steps shown on `console`.
Process load_process(const Request& request, Console& console);
Process load_process(const Request& request, Console& console, ProcessCard card);

/// Compiles a subprocess, and throws SystemError if the result is for other hardware.
KernelInfo compile_to_run(Process& process, std::size_t subprocess, Needs needs = {});

/// The seed and the energy of the request's random events. The count is left at zero.
RandomEvents random_events_for(const Request& request, const Process& process, std::size_t subprocess);

}  // namespace feynjit::cli
