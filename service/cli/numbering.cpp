#include <algorithm>

#include "service/cli/numbering_report.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/hosts/madevent/folder_process.h"

namespace feynjit::cli {
namespace {

Report report_on(Process& process, std::size_t index, const MadEventSubprocess& theirs) {
  const SubprocessInfo& info = process.subprocesses()[index];
  Report report = {{"model", process.model().name},
                   {"number", index + 1},
                   {"name", info.name},
                   {"diagrams", info.diagrams},
                   {"t_channel_widths", theirs.propagators.has_t_channel_width}};
  add_numbering(report, process.numbering(index));
  const std::vector<std::uint32_t>& diagrams = theirs.diagram_of_config;
  for (Report& channel : report["channels"])
    channel["config"] =
        std::ranges::find(diagrams, channel["channel"].get<std::uint32_t>()) - diagrams.begin() + 1;
  return report;
}

}  // namespace

void run_numbering(const Request& request, Console& console) {
  check_model_path(request);
  const std::filesystem::path& directory = request.card;
  const std::vector<MadEventSubprocess> all = read_madevent_directory(directory);
  Process process =
      load_process(request, console, FolderCard(folder_of(directory), request.model_path).parse());
  const std::vector<std::size_t> wanted = choose_some(request, process);

  Report reports = Report::array();
  std::optional<std::size_t> last;
  for (const MadEventSubprocess& theirs : all) {
    const std::size_t index = adopt_numbering(process, theirs);
    if (std::ranges::count(wanted, index) == 0) continue;
    reports.push_back(report_on(process, index, theirs));
    last = index;
  }
  if (!last)
    throw UserError({directory.string()},
                    "the directory has no matrix element for the subprocess that --subprocess names");
  if (request.write_numbering) {
    if (reports.size() > 1)
      throw UserError({directory.string()},
                      "the directory has {} subprocesses; pick one to write with --subprocess",
                      reports.size());
    write_numbering(*request.write_numbering, process.numbering(*last));
  }
  if (request.json) return console.print(render({{"subprocesses", reports}}, true));
  for (const Report& report : reports)
    console.print((&report == &reports.front() ? "" : "\n") + render(report, false));
}

}  // namespace feynjit::cli
