#include "service/formats/numbering/read_numbering.h"

#include <algorithm>

#include <fmt/format.h>

#include "service/formats/numbering/madevent_directory.h"
#include "service/formats/numbering/madgraph7_folder.h"
#include "service/formats/numbering/numbering_files.h"

namespace feynjit {
namespace {

template <class Subprocess>
Numbering pick(std::vector<Subprocess> subprocesses, const std::filesystem::path& directory,
               const std::vector<int>& particles) {
  std::vector<std::string> others;
  for (Subprocess& subprocess : subprocesses) {
    if (subprocess.particles == particles) return std::move(subprocess.numbering);
    others.push_back(fmt::format("{}", fmt::join(subprocess.particles, " ")));
  }
  throw UserError({directory.string()}, "the directory numbers the particles {}, and the subprocess has {}",
                  fmt::join(others, " or "), fmt::join(particles, " "));
}

}  // namespace

Numbering read_numbering(const std::filesystem::path& folder, const std::vector<int>& particles) {
  if (is_madevent_directory(folder)) return pick(read_madevent_directory(folder), folder, particles);
  if (is_madgraph7_folder(folder)) return pick(read_madgraph7_folder(folder), folder, particles);
  std::error_code error;
  if (std::ranges::none_of(numbering_file_names, [&](std::string_view name) {
        return std::filesystem::exists(folder / name, error);
      })) {
    throw UserError(
        {folder.string()},
        "no numbering here: expected a folder with {}, a MadEvent P directory, or MadGraph7's output",
        fmt::join(numbering_file_names, ", "));
  }
  return read_numbering_files(folder);
}

}  // namespace feynjit
