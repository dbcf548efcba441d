// Makes a P directory link the bridge in place of cudacpp's libraries, and undoes that. No generated file is
// edited: the directory's makefile is set aside, and one that includes it takes its name.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace feynjit {

/// The P directories of a generated folder, in order, or `path` itself if it is one.
std::vector<std::filesystem::path> madevent_directories(const std::filesystem::path& path);

/// Throws UserError unless the directory has a makefile to set aside.
void require_makefile(const std::filesystem::path& directory);
/// It may be switched over already. `library` is the bridge's bytes.
void switch_over(const std::filesystem::path& directory, std::string_view library);
/// False if it was not switched over.
bool switch_back(const std::filesystem::path& directory);

}  // namespace feynjit
