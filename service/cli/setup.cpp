#include "service/cli/setup.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "ir/cards/launch_section.h"
#include "ir/model/load_model.h"
#include "ir/model/model_files.h"
#include "ir/support/text.h"
#include "service/cli/subprocess_choice.h"
#include "service/engine/frontend/process_text.h"
#include "service/engine/process_numbering.h"
#include "service/formats/lhe/reader.h"
#include "service/net/remote/remote.h"

namespace feynjit::cli {
namespace {

/// Every process has a '>' and a blank, so a mistyped name of a file is reported as such.
bool is_process(const std::filesystem::path& card) {
  const std::string& word = card.native();
  std::error_code too_long;
  return word.find('>') != std::string::npos && std::ranges::any_of(word, is_space) &&
         !std::filesystem::exists(card, too_long);
}

/// The working folder takes the place of the card's.
std::vector<std::filesystem::path> folders_without_a_card(const Request& request) {
  std::vector<std::filesystem::path> folders = model_folders(request.model_path);
  folders.emplace_back();
  return folders;
}

}  // namespace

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
  options.connect = remote::connect;
  if (!options.on_step) options.on_step = [&console](std::string_view step) { console.step(step); };
  return options;
}

std::optional<double> given_bwcutoff(const Request& request) {
  return request.gives("bwcutoff") ? std::optional(request.options.bwcutoff) : std::nullopt;
}

std::optional<std::string> inline_card(const Request& request, const std::filesystem::path& card) {
  const bool is_inline = is_process(card);
  if (is_inline && is_bare_process(card.native()))
    return card_of_process(card.native(), request.model.value_or(""));
  if (request.model) {
    throw UserError(
        {card.string()},
        "--model is for a process such as 'g g > t t~'; a card names its own with 'import model'");
  }
  return is_inline ? std::optional(card.string()) : std::nullopt;
}

std::filesystem::path card_name(const std::filesystem::path& card) {
  return is_process(card) ? "process" : card;
}

ProcessCard load_card(const Request& request, const std::filesystem::path& card, Processes need) {
  check_model_path(request);
  const AfterLaunch use = request.apply_launch ? AfterLaunch::applied : AfterLaunch::skipped;
  if (const std::optional<std::string> text = inline_card(request, card))
    return parse_process_card(*text, card_name(card), folders_without_a_card(request), use, need);
  if (lhe::is_event_file(card)) {
    throw UserError({card.string()},
                    "this is an event file or its banner, which stands for a process card only where `eval` "
                    "reads Les Houches --events; copy the lines of its <MG5ProcCard> to a file");
  }
  return read_process_card(card, request.model_path, use, need);
}

ProcessCard load_card(const Request& request, Console& console) {
  console.step("reading " + request.card.string());
  return load_card(request, request.card);
}

ProcessCard load_model_card(const Request& request) {
  if (!request.card.empty()) return load_card(request, request.card, Processes::optional);
  if (request.apply_launch) throw UserError({}, "--apply-launch needs a CARD");
  check_model_path(request);
  return {load_model({.name = request.model.value_or("sm"),
                      .folders = folders_without_a_card(request),
                      .where = {"--model"}})};
}

bool gives_parameters(const Request& request) {
  return request.param_card || request.apply_launch || !request.settings.empty();
}

void apply_settings(const Request& request, const ProcessCard& card, Parameters& parameters) {
  if (request.apply_launch) apply_launch_section(card, parameters);
  if (request.settings.empty()) return;
  std::vector<std::string_view> names;
  std::vector<double> values;
  for (const auto& [name, value] : request.settings) {
    names.emplace_back(name);
    values.push_back(value);
  }
  parameters.set(names, values, {"--set"});
}

Parameters load_parameters(const Request& request, const ProcessCard& card) {
  Parameters parameters(card.model);
  if (request.param_card) parameters.read_card(*request.param_card);
  apply_settings(request, card, parameters);
  return parameters;
}

Process load_process(const Request& request, Console& console) {
  return load_process(request, console, load_card(request, console));
}

Process load_process(const Request& request, Console& console, ProcessCard card) {
  // Before the search for the diagrams, which a mistyped name should not have to wait for.
  Parameters parameters = load_parameters(request, card);
  Process process(std::move(card), options_with_steps(request, console));
  if (gives_parameters(request)) process.set_parameters(std::move(parameters));
  if (request.numbering) use_numbering(process, choose_one(request, process), *request.numbering);
  return process;
}

KernelInfo compile_to_run(Process& process, std::size_t subprocess, Needs needs) {
  KernelInfo kernel = process.compile(subprocess, needs);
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
