// The files and folders that verbs write.
#pragma once

#include <filesystem>
#include <string_view>

#include "service/cli/console.h"
#include "service/cli/request.h"

namespace feynjit::cli {

/// Throws UserError if an output would replace a file that the request reads. Events may still be reweighted
/// in place, and a param card be written over itself.
void require_inputs_kept(const Request& request);

/// No name, or "-".
bool is_standard_output(const std::filesystem::path& file);
/// Replaces a file whole or not at all.
void write_output(const std::filesystem::path& file, std::string_view text, Console& console);

/// With its parents. Throws UserError if that fails.
void make_folder(const std::filesystem::path& folder);

}  // namespace feynjit::cli
