// The meaning of --numbering.
#pragma once

#include <filesystem>
#include <vector>

#include "ir/diagrams/numbering.h"

namespace feynjit {

/// From a folder with the three files, a MadEvent P directory, or MadGraph7's output. `particles` are the PDG
/// codes of the subprocess, the incoming ones first; a generated folder must have a matrix element for just
/// these.
Numbering read_numbering(const std::filesystem::path& folder, const std::vector<int>& particles);

}  // namespace feynjit
