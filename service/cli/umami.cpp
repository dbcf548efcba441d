#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "ir/model/param_card.h"
#include "ir/support/pending_file.h"
#include "service/cli/outputs.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"
#include "service/engine/process_numbering.h"
#include "service/formats/numbering/madgraph7_folder.h"
#include "service/hosts/stamp/make_library.h"

namespace feynjit::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view device_mark = "{device}";

struct Library {
  std::size_t subprocess = 0;
  std::string name;  ///< with the device mark
};

/// "libfeynjit_1_gg_ttx_{device}.so"
std::string own_name(std::size_t subprocess, const SubprocessInfo& info) {
  constexpr std::string_view signs = ">~+-", letters = "_xpm";
  std::string words;
  for (const char c : info.name) {
    if (const auto sign = signs.find(c); sign != std::string_view::npos) words += letters[sign];
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) words += c;
  }
  return fmt::format("libfeynjit_{}_{}_{}.so", subprocess + 1, words, device_mark);
}

/// Those that the folder loads, under the names that it gives them. Sets their numberings.
std::vector<Library> libraries_of_folder(const Request& request, Process& process) {
  std::vector<Library> libraries;
  for (MadGraph7Subprocess& theirs : read_madgraph7_folder(*request.numbering)) {
    std::vector<std::size_t> found = choose_some(request, process);
    std::erase_if(found, [&](std::size_t index) { return leg_codes(process, index) != theirs.particles; });
    if (found.empty() && request.subprocess) continue;
    const Location where = theirs.numbering.where;
    if (found.size() != 1) {
      throw UserError(where, "{} needs one subprocess with the particles {}, and the card has {}",
                      theirs.library, fmt::join(theirs.particles, " "), found.size());
    }
    const SubprocessInfo& ours = process.subprocesses()[found[0]];
    if (ours.diagrams != theirs.diagrams) {
      throw UserError(where, "{} has {} diagrams here, and {} by the card", ours.name, theirs.diagrams,
                      ours.diagrams);
    }
    if (std::ranges::count(libraries, found[0], &Library::subprocess) > 0) {
      throw UserError(where, "several subprocesses here have the particles of {}", ours.name);
    }
    process.set_numbering(found[0], std::move(theirs.numbering));
    libraries.push_back({found[0], theirs.library});
  }
  if (libraries.empty()) {
    throw UserError({request.numbering->string()}, "the folder has no library for '{}'",
                    request.subprocess.value_or(""));
  }
  return libraries;
}

std::string library_bytes(const ProcessSource& source, Process& process, std::size_t subprocess) {
  Stamp stamp = make_stamp(source, process, subprocess);
  const ParameterTable& parameters = process.model().parameters;
  if (parameters.alpha_s) stamp.add("alpha-s", parameters.entries[*parameters.alpha_s].name);
  return make_library("feynjit_umami.template", stamp);
}

}  // namespace

void run_umami(const Request& request, Console& console) {
  if (is_gpu(request.options.backend) && request.options.rescue > 0)
    throw UserError(
        {}, "--rescue needs host memory, and UMAMI hands a GPU device memory; use --precision double");
  const bool has_folder = request.numbering && is_madgraph7_folder(*request.numbering);
  Request loading = request;
  if (has_folder) loading.numbering.reset();
  const ProcessCard card = load_card(request, console);
  Process process = load_process(loading, console, card);
  std::vector<Library> libraries;
  if (has_folder) {
    libraries = libraries_of_folder(request, process);
  } else {
    for (const std::size_t index : choose_some(request, process)) {
      libraries.push_back({index, own_name(index, process.subprocesses()[index])});
    }
  }

  ProcessSource source{card_name(request.card), card.text, request.model_path, {}, request.given_options};
  if (gives_parameters(request)) source.param_card_text = write_param_card(process.parameters());
  // Whatever is refused is refused before the first file is replaced.
  std::vector<std::string> contents;
  for (const Library& library : libraries)
    contents.push_back(library_bytes(source, process, library.subprocess));

  const fs::path folder = request.output.empty() ? "." : request.output;
  make_folder(folder);
  const std::string device = request.device_name.value_or(backend_words().word_for(request.options.backend));
  for (std::size_t k = 0; k < libraries.size(); ++k) {
    std::string name = libraries[k].name;
    if (const auto mark = name.find(device_mark); mark != std::string::npos)
      name.replace(mark, device_mark.size(), device);
    replace_file(folder / name, contents[k]);
    console.print(fmt::format("{}  {}\n", (folder / name).string(),
                              process.subprocesses()[libraries[k].subprocess].name));
  }
}

}  // namespace feynjit::cli
