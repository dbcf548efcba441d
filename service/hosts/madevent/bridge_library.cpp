#include "service/hosts/madevent/bridge_library.h"

#include <algorithm>

namespace feynjit {
namespace {

namespace fs = std::filesystem;

bool calls_with_igraph(const fs::path& directory) {
  const fs::path file = directory / "fbridge.inc";
  std::error_code error;
  if (!fs::exists(file, error)) {
    throw UserError(
        {directory.string()},
        "this is a plain Fortran directory, with no bridge (fbridge.inc) to take over; generate the "
        "folder with `output madevent_simd` or `output madevent_gpu`");
  }
  const FortranSource source(file);
  for (const CompactStatement& statement : source.statements()) {
    if (!statement.text.starts_with("subroutinefbridgesequence(")) continue;
    const auto arguments = std::ranges::count(statement.text, ',') + 1;
    const bool has_igraph = statement.text.find(",igraph,") != std::string::npos;
    if (arguments == (has_igraph ? 11 : 10)) return has_igraph;
    throw UserError(
        statement.where,
        "FBRIDGESEQUENCE has {} arguments, and feynjit knows 10, or 11 with IGRAPH; generate the folder "
        "with the cudacpp plug-in 1.00 or 1.01",
        arguments);
  }
  throw UserError({file.string()}, "the file does not declare FBRIDGESEQUENCE");
}

MadEventSubprocess only_subprocess(const fs::path& directory) {
  const FortranSource sizes(directory / "maxamps.inc");
  if (const int count = sizes.constant("maxsproc"); count > 1) {
    throw UserError(
        {sizes.name()},
        "MAXSPROC is {}, but the bridge has no argument that selects a subprocess; generate the folder "
        "with `output madevent_simd`, which gives each a directory of its own",
        count);
  }
  return std::move(read_madevent_directory(directory).front());
}

int longest_t_channel_chain(const MadEventSubprocess& subprocess) {
  std::ptrdiff_t longest = 0;
  const auto is_t_channel = [&](const Propagator& line) {
    return subprocess.incoming == 2 && contains(line.legs, 1);
  };
  for (const Channel& channel : subprocess.numbering.channels)
    longest = std::max(longest, std::ranges::count_if(channel.propagators, is_t_channel));
  return static_cast<int>(longest);
}

/// What decides whether an entry of the run card has an effect. The card itself is read by each job.
void add_fortran_traits(Stamp& stamp, const MadEventSubprocess& subprocess) {
  stamp.add_integers("polarised-beams", subprocess.helicity_loop.polarised_beams);
  stamp.add_integers("is-signed", {subprocess.helicity_loop.is_signed ? 1 : 0});
  stamp.add_integers("drops-poles", {subprocess.propagators.on_shell_veto ? 1 : 0});
  stamp.add_integers("longest-t-channel-chain", {longest_t_channel_chain(subprocess)});
}

}  // namespace

BridgeTarget::BridgeTarget(const fs::path& directory)
    : has_igraph(calls_with_igraph(directory)), subprocess(only_subprocess(directory)) {}

std::string make_bridge(const BridgeTarget& target, const FolderCard& card, Process& process,
                        std::size_t subprocess, decltype(ProcessSource::options) options) {
  if (!target.subprocess.propagators.has_t_channel_width) options.emplace_back("zero-t-channel-widths", "on");
  Stamp stamp = make_stamp({card.file, card.text, card.model_path, std::nullopt, std::move(options)}, process,
                           subprocess);
  if (card.imports_copy) {
    std::erase_if(stamp.entries, [](const auto& entry) { return entry.first == "--model-path"; });
    stamp.add("model-path-in-folder", std::string(FolderCard::home_of_copy));
  }
  add_fortran_traits(stamp, target.subprocess);
  const std::vector<std::uint32_t>& diagrams = target.subprocess.diagram_of_config;
  stamp.add_integers("diagram-of-config", {diagrams.begin(), diagrams.end()});
  return make_library(target.has_igraph ? "feynjit_bridge_igraph.template" : "feynjit_bridge.template",
                      stamp);
}

}  // namespace feynjit
