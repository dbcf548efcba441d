#include "service/hosts/stamp/make_library.h"

#include <fstream>
#include <sstream>

#include "ir/model/model_files.h"
#include "ir/model/ufo_folder.h"
#include "jit/shared_library.h"
#include "service/formats/numbering/flat_numbering.h"

namespace feynjit {
namespace {

namespace fs = std::filesystem;

fs::path installed(std::string_view name) {
  const fs::path here = jit::own_folder(), usual = here.parent_path() / "lib";
  for (const fs::path& folder : {usual, here}) {
    std::error_code unreadable;
    if (fs::is_regular_file(folder / name, unreadable)) return folder / name;
  }
  throw SystemError("{} is missing; install feynjit in full", (usual / name).string());
}

/// The library runs in another folder and another environment, and must find the same model.
std::vector<fs::path> folders_to_keep(const ProcessSource& source, const Model& model) {
  std::vector<fs::path> folders = model_folders(source.model_path);
  folders.push_back(fs::absolute(source.card).parent_path());
  if (model.name.find('/') != std::string::npos) folders.push_back(fs::current_path());
  std::error_code unreadable;
  std::erase_if(folders, [&](const fs::path& folder) { return !fs::is_directory(folder, unreadable); });
  return folders;
}

/// In the form of fj_numbering.
void add_numbering(Stamp& stamp, const Numbering& numbering) {
  const auto [helicities, flows, channels] = flatten(numbering);
  stamp.add("helicity-count", std::to_string(numbering.helicities.size()));
  stamp.add("flow-count", std::to_string(numbering.flows.size()));
  stamp.add_integers("helicities", helicities);
  stamp.add_integers("flows", flows);
  stamp.add_integers("channels", channels);
}

}  // namespace

Stamp make_stamp(const ProcessSource& source, Process& process, std::size_t subprocess) {
  const SubprocessInfo& info = process.subprocesses().at(subprocess);
  Stamp stamp;
  stamp.add("engine", installed(FEYNJIT_ENGINE_FILE).string());
  if (const fs::path own = ufo_folder(process.model()); !own.empty()) {
    stamp.add("model-folder", fs::absolute(own).string());
    for (const fs::path& folder : folders_to_keep(source, process.model()))
      stamp.add("--model-path", fs::absolute(folder).string());
  }
  // A generator's coupling passes 1 at very low scales, and its own matrix element takes that too.
  stamp.add("--allow-large-alpha-s", "on");
  for (const auto& [key, value] : source.options) stamp.add("--" + key, value);
  stamp.add("card-name", fs::absolute(source.card).string());
  stamp.add("card", source.card_text);
  if (source.param_card_text) stamp.add("param-card", *source.param_card_text);
  stamp.add("subprocess", std::to_string(subprocess));
  stamp.add("name", info.name);
  stamp.add("legs", std::to_string(info.incoming.size() + info.outgoing.size()));
  stamp.add("diagrams", std::to_string(info.diagrams));
  // Our own numbering too: the host keeps tables by it, which a later engine must not reorder.
  add_numbering(stamp, process.numbering(subprocess));
  return stamp;
}

std::string make_library(std::string_view template_name, const Stamp& stamp) {
  const fs::path file = installed(template_name);
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(file, std::ios::binary).rdbuf()))
    throw SystemError("cannot read {}", file.string());
  return bytes.str() + stamp.encode();
}

}  // namespace feynjit
