#pragma once

#include <filesystem>
#include <string_view>

namespace feynjit::cli {

/// Writes `text` under a temporary name and renames it, so `file` is either as it was, or whole.
void replace_file(const std::filesystem::path& file, std::string_view text);

}  // namespace feynjit::cli
