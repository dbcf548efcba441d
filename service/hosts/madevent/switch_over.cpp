#include "service/hosts/madevent/switch_over.h"

#include <algorithm>

#include "ir/support/pending_file.h"
#include "service/formats/numbering/madevent_directory.h"

namespace feynjit {
namespace {

namespace fs = std::filesystem;

constexpr const char* makefile = "makefile";
constexpr const char* set_aside = "makefile.before_feynjit";
constexpr const char* our_folder = "feynjit";
constexpr const char* our_makefile = "feynjit/makefile";
constexpr const char* no_libraries = "feynjit/no_libraries.mk";
constexpr const char* our_library = "feynjit/libfeynjit_bridge.so";

constexpr std::string_view makefile_text =
    "# Links madevent with feynjit's bridge. `feynjit madevent --restore .` brings the old makefile back.\n"
    "override CUDACPP_MAKEFILE = feynjit/no_libraries.mk FOLDER=$(CUDACPP_BUILDDIR)\n"
    "override CUDACPP_COMMONLIB := feynjit_bridge\n"
    "override CUDACPP_BACKENDLIB := feynjit_bridge\n"
    "include makefile.before_feynjit\n"
    "override LIBFLAGSRPATH := -Lfeynjit -Wl,-rpath,'$$ORIGIN/feynjit:$$ORIGIN/../feynjit'\n";

constexpr std::string_view no_libraries_text =
    "# Stands in for cudacpp.mk, whose libraries are not needed.\n"
    "all: ; @mkdir -p ./$(FOLDER)\n"
    "cleanall distclean: ; $(MAKE) -f cudacpp.mk $@\n";

/// The folders within `folder` whose names have this start, in order.
std::vector<fs::path> folders_named(const fs::path& folder, std::string_view start) {
  std::vector<fs::path> found;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with(start) && entry.is_directory(error))
      found.push_back(entry);
  }
  std::ranges::sort(found);
  return found;
}

/// Also true of a copy in which links have become files.
bool is_switched(const fs::path& directory) { return fs::exists(fs::symlink_status(directory / set_aside)); }

/// Left in place, these would go on running the other matrix element.
void remove_linked_programs(const fs::path& directory) {
  std::vector<fs::path> builds = folders_named(directory, "build.");
  builds.push_back(directory);
  for (const fs::path& build : builds) {
    for (const char* name : {"madevent_cpp", "madevent_cuda", "madevent_hip", ".cudacpplibs"})
      fs::remove(build / name);
  }
  const fs::path chosen = directory / "madevent";
  if (fs::is_symlink(chosen) && !fs::exists(chosen)) fs::remove(chosen);
}

}  // namespace

std::vector<fs::path> madevent_directories(const fs::path& path) {
  if (is_madevent_directory(path)) return {path};
  std::vector<fs::path> found = folders_named(path / "SubProcesses", "P");
  std::erase_if(found, [](const fs::path& directory) { return !is_madevent_directory(directory); });
  if (found.empty()) {
    throw UserError(
        {path.string()},
        "expected a folder that MadGraph generated for MadEvent, or one of its SubProcesses/P* directories");
  }
  return found;
}

void require_makefile(const fs::path& directory) {
  std::error_code error;
  if (!fs::exists(directory / makefile, error))
    throw UserError({directory.string()}, "the directory has no makefile");
}

void switch_over(const fs::path& directory, std::string_view library) {
  fs::create_directory(directory / our_folder);
  replace_file(directory / our_library, library);
  replace_file(directory / no_libraries, no_libraries_text);
  replace_file(directory / our_makefile, makefile_text);
  if (!is_switched(directory))
    fs::copy(directory / makefile, directory / set_aside, fs::copy_options::copy_symlinks);
  // The makefile is a link to one that all directories share, so its name is replaced and not its text.
  const fs::path link = directory / our_folder / "link";
  fs::remove(link);
  fs::create_symlink(our_makefile, link);
  fs::rename(link, directory / makefile);
  remove_linked_programs(directory);
}

bool switch_back(const fs::path& directory) {
  if (!is_switched(directory)) return false;
  remove_linked_programs(directory);
  fs::rename(directory / set_aside, directory / makefile);
  for (const char* file : {our_library, no_libraries, our_makefile}) fs::remove(directory / file);
  std::error_code holds_files_of_others;
  fs::remove(directory / our_folder, holds_files_of_others);
  return true;
}

}  // namespace feynjit
