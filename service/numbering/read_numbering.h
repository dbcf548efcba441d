// The meaning of --numbering.
#pragma once

#include <filesystem>
#include <vector>

#include "ir/diagrams/numbering.h"

namespace feynjit {

/// From a folder with the three files, or from a MadEvent P directory. `particles` are the PDG codes of the
/// subprocess, the incoming ones first; a P directory must have a matrix element for just these.
Numbering read_numbering(const std::filesystem::path& folder, const std::vector<int>& particles);

}  // namespace feynjit
