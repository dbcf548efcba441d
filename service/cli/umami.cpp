#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "ir/cards/card_options.h"
#include "ir/model/model_files.h"
#include "ir/model/param_card.h"
#include "ir/support/files.h"
#include "ir/support/pending_file.h"
#include "service/cli/outputs.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"
#include "service/engine/process_numbering.h"
#include "service/formats/lhe/reader.h"
#include "service/formats/numbering/madgraph7_folder.h"
#include "service/hosts/stamp/make_library.h"

namespace feynjit::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view device_mark = "{device}", precision_mark = "{fptype}";
/// MadGraph7's letters for its precisions. Its run card picks one, and may change later, so each gets a file.
constexpr std::string_view precision_letters = "dmfv";

struct Library {
  std::size_t subprocess = 0;
  std::string name;  ///< with its marks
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

std::string replaced(std::string name, std::string_view mark, std::string_view word) {
  if (const auto place = name.find(mark); place != std::string::npos) name.replace(place, mark.size(), word);
  return name;
}

std::vector<std::string> file_names(const std::string& name, std::string_view device) {
  if (name.find(precision_mark) == std::string::npos) return {replaced(name, device_mark, device)};
  std::vector<std::string> names;
  for (const char& letter : precision_letters)
    names.push_back(replaced(replaced(name, precision_mark, {&letter, 1}), device_mark, device));
  return names;
}

std::vector<Statement> statements_of(const fs::path& card) {
  return split_statements(read_text_file(card, largest_process_card), card.string());
}

/// The card, and what it says of t-channel widths.
std::pair<ProcessCard, std::optional<bool>> load_with_t_channel_setting(const Request& request,
                                                                        Console& console) {
  std::error_code unreadable;
  if (fs::is_regular_file(request.card, unreadable) && !request.model && !lhe::is_event_file(request.card)) {
    std::vector<Statement> statements = statements_of(request.card);
    if (const std::optional<bool> setting = take_t_channel_setting(statements)) {
      check_model_path(request);
      std::vector<fs::path> folders = model_folders(request.model_path);
      folders.push_back(request.card.parent_path());
      return {parse_process_card(join_statements(statements), request.card.string(), folders), setting};
    }
  }
  return {load_card(request, console), std::nullopt};
}

std::optional<bool> t_channel_setting_of(const fs::path& folder) {
  const fs::path card = folder / "Cards" / "proc_card_mg5.dat";
  std::error_code unreadable;
  if (!fs::exists(card, unreadable)) return std::nullopt;
  std::vector<Statement> statements = statements_of(card);
  // Without the option, MadGraph7 drops the widths.
  return take_t_channel_setting(statements).value_or(true);
}

/// The user's, and those by which a library fits its host.
decltype(ProcessSource::options) library_options(const Request& request, bool zeroes_t_channel_widths) {
  auto options = request.given_options;
  if (zeroes_t_channel_widths) options.emplace_back("zero-t-channel-widths", "on");
  // madspace hands over momenta of the lab frame, unless its me_frame has asked for another.
  if (!request.gives("rest-frame")) options.emplace_back("rest-frame", "auto");
  if (is_gpu(request.options.backend)) {
    if (request.gives("device") && request.options.devices != std::vector{current_card})
      spdlog::warn("--device has no effect on a library: it works on the GPU that its caller has chosen");
    options.emplace_back("device", "current");
  }
  return options;
}

/// Those that the folder loads, under the names that it gives them. Sets their numberings.
std::vector<Library> libraries_of_folder(const Request& request, Process& process) {
  std::vector<Library> libraries;
  for (MadGraph7Subprocess& theirs : read_madgraph7_folder(*request.numbering)) {
    std::vector<std::size_t> found = choose_some(request, process);
    std::erase_if(found, [&](std::size_t index) { return leg_codes(process, index) != theirs.particles; });
    if (found.empty() && request.subprocess) continue;
    const Location where = theirs.numbering.where;
    if (file_names(theirs.library, "").front().find('{') != std::string::npos) {
      throw UserError(where, "the name {} has a mark other than {} and {}, which is not supported",
                      theirs.library, device_mark, precision_mark);
    }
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

std::string library_bytes(const Request& request, const ProcessSource& source, Process& process,
                          std::size_t subprocess) {
  Stamp stamp = make_stamp(source, process, subprocess);
  const ParameterTable& parameters = process.model().parameters;
  if (parameters.alpha_s) stamp.add("alpha-s", parameters.entries[*parameters.alpha_s].name);
  stamp.add("bwcutoff", fmt::format("{}", request.options.bwcutoff));
  // These hold whichever param card the caller gives.
  for (const auto& [name, value] : request.settings) stamp.add("set:" + name, fmt::format("{}", value));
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
  auto [card, t_channel_setting] = load_with_t_channel_setting(request, console);
  if (const auto of_folder = has_folder ? t_channel_setting_of(*request.numbering) : std::nullopt)
    t_channel_setting = of_folder;
  // A complex mass keeps its width.
  const bool zeroes_widths = t_channel_setting.value_or(false) && !card.model->complex_mass_scheme;
  Process process = load_process(loading, console, card);
  std::vector<Library> libraries;
  if (has_folder) {
    libraries = libraries_of_folder(request, process);
  } else {
    for (const std::size_t index : choose_some(request, process)) {
      libraries.push_back({index, own_name(index, process.subprocesses()[index])});
    }
  }

  ProcessSource source{
      card_name(request.card), card.text, request.model_path, {}, library_options(request, zeroes_widths)};
  if (gives_parameters(request)) source.param_card_text = write_param_card(process.parameters());
  // Whatever is refused is refused before the first file is replaced.
  std::vector<std::string> contents;
  for (const Library& library : libraries)
    contents.push_back(library_bytes(request, source, process, library.subprocess));

  const fs::path folder = request.output.empty() ? "." : request.output;
  make_folder(folder);
  const std::string device = request.device_name.value_or(backend_words().word_for(request.options.backend));
  for (std::size_t k = 0; k < libraries.size(); ++k) {
    for (const std::string& name : file_names(libraries[k].name, device)) {
      replace_file(folder / name, contents[k]);
      console.print(fmt::format("{}  {}\n", (folder / name).string(),
                                process.subprocesses()[libraries[k].subprocess].name));
    }
  }
}

}  // namespace feynjit::cli
