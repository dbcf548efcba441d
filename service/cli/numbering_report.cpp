#include "service/cli/numbering_report.h"

#include <deque>

#include "ir/support/pending_file.h"
#include "service/cli/outputs.h"
#include "service/formats/numbering/numbering_files.h"

namespace feynjit::cli {

void add_numbering(Report& report, const Numbering& numbering) {
  Report helicities = Report::array(), flows = Report::array(), channels = Report::array();
  for (const std::vector<int>& row : numbering.helicities)
    helicities.push_back({{"helicity", helicities.size() + 1}, {"legs", row}});
  for (const std::vector<ColourTags>& flow : numbering.flows) {
    std::vector<int> colours, anticolours;
    for (const ColourTags& tags : flow) {
      colours.push_back(tags.colour);
      anticolours.push_back(tags.anticolour);
    }
    flows.push_back({{"flow", flows.size() + 1}, {"colours", colours}, {"anticolours", anticolours}});
  }
  for (const Channel& channel : numbering.channels) {
    channels.push_back({{"channel", channel.diagram},
                        {"propagators", format_propagators(channel)},
                        {"flows", channel.flows}});
  }
  report["helicities"] = std::move(helicities);
  report["flows"] = std::move(flows);
  report["channels"] = std::move(channels);
}

void write_numbering(const std::filesystem::path& folder, const Numbering& numbering) {
  make_folder(folder);
  const NumberingTexts texts = format_numbering(numbering);
  // They belong together, so a full disk must show before the first is replaced.
  std::deque<PendingFile> files;
  for (std::size_t file = 0; file < texts.size(); ++file)
    files.emplace_back(folder / numbering_file_names.at(file)).write(texts.at(file));
  for (PendingFile& file : files) file.commit();
}

}  // namespace feynjit::cli
