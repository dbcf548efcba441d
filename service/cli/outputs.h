// The files and folders that verbs write.
#pragma once

#include <filesystem>
#include <string_view>

#include "service/cli/console.h"
#include "service/cli/request.h"

namespace feynjit::cli {

/// From now on it is an error to read a file that the request would replace. Events may still be reweighted
/// in place, and a param card or a numbering be written over itself.
void reserve_outputs(const Request& request);

/// No name, "-" or /dev/stdout.
bool is_standard_output(const std::filesystem::path& file);
/// Replaces a file whole or not at all, in gzip if its name ends in .gz.
void write_output(const std::filesystem::path& file, std::string_view text, Console& console);

/// With its parents. Throws UserError if that fails.
void make_folder(const std::filesystem::path& folder);

}  // namespace feynjit::cli
