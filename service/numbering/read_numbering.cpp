#include "service/numbering/read_numbering.h"

#include <algorithm>

#include <fmt/format.h>

#include "service/numbering/madevent_directory.h"
#include "service/numbering/numbering_files.h"

namespace feynjit {
namespace {

Numbering from_madevent(const std::filesystem::path& directory, const std::vector<int>& particles) {
  std::vector<std::string> others;
  for (MadEventSubprocess& subprocess : read_madevent_directory(directory)) {
    if (subprocess.particles == particles) return std::move(subprocess.numbering);
    others.push_back(fmt::format("{}", fmt::join(subprocess.particles, " ")));
  }
  throw UserError({directory.string()}, "the directory numbers the particles {}, and the subprocess has {}",
                  fmt::join(others, " or "), fmt::join(particles, " "));
}

}  // namespace

Numbering read_numbering(const std::filesystem::path& folder, const std::vector<int>& particles) {
  if (is_madevent_directory(folder)) return from_madevent(folder, particles);
  std::error_code error;
  if (std::ranges::none_of(numbering_file_names, [&](std::string_view name) {
        return std::filesystem::exists(folder / name, error);
      })) {
    throw UserError({folder.string()},
                    "no numbering here: expected a folder with {}, or a MadEvent P directory",
                    fmt::join(numbering_file_names, ", "));
  }
  return read_numbering_files(folder);
}

}  // namespace feynjit
