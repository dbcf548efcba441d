// Reading the user's files.
#pragma once

#include <filesystem>
#include <string>

namespace feynjit {

/// The bytes of a card or a model's file, which may be a pipe. Throws UserError if it cannot be read, is not
/// text, or is larger than 256 MiB.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace feynjit
