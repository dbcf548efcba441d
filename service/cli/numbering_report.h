// A numbering, as `info` and `numbering` show and save it.
#pragma once

#include <filesystem>

#include "service/cli/report.h"

namespace feynjit::cli {

/// Adds the tables "helicities", "flows" and "channels".
void add_numbering(Report& report, const Numbering& numbering);
/// Makes the folder if need be.
void write_numbering(const std::filesystem::path& folder, const Numbering& numbering);

}  // namespace feynjit::cli
