#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"
#include "service/hosts/madevent/bridge_library.h"
#include "service/hosts/madevent/switch_over.h"

namespace feynjit::cli {
namespace {

using Directories = std::vector<std::filesystem::path>;

Report restore(const Directories& directories) {
  Report rows = Report::array();
  for (const std::filesystem::path& directory : directories)
    rows.push_back({{"directory", directory.string()}, {"restored", switch_back(directory)}});
  return rows;
}

Report install(const Request& request, Console& console, const Directories& directories) {
  check_model_path(request);
  std::vector<BridgeTarget> targets;
  for (const std::filesystem::path& directory : directories) {
    targets.emplace_back(directory);
    require_makefile(directory);
  }
  const FolderCard card(folder_of(directories.front()), request.model_path);
  Process process = load_process(request, console, card.parse());

  // All are made before any is written, so that a refusal leaves the folder as it was.
  Report rows = Report::array();
  std::vector<std::string> libraries;
  for (const BridgeTarget& target : targets) {
    const std::string& directory = target.subprocess.numbering.where.file;
    console.step("matching " + directory);
    const std::size_t subprocess = adopt_numbering(process, target.subprocess);
    libraries.push_back(make_bridge(target, card, process, subprocess, request.given_options));
    rows.push_back({{"directory", directory},
                    {"subprocess", process.subprocesses()[subprocess].name},
                    {"t_channel_widths", target.subprocess.propagators.has_t_channel_width},
                    {"igraph", target.has_igraph}});
  }
  for (std::size_t index = 0; index < directories.size(); ++index)
    switch_over(directories[index], libraries[index]);
  return rows;
}

}  // namespace

void run_madevent(const Request& request, Console& console) {
  const Directories directories = madevent_directories(request.card);
  const Report rows = request.restore ? restore(directories) : install(request, console, directories);
  console.print(render({{"matrix_element", request.restore ? "cudacpp" : "feynjit"}, {"directories", rows}},
                       request.json));
}

}  // namespace feynjit::cli
