// The subprocesses of a folder that MadGraph7 wrote for madspace, from its SubProcesses/subprocesses.json.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ir/diagrams/numbering.h"

namespace feynjit {

struct MadGraph7Subprocess {
  /// PDG codes, the incoming ones first. Other flavours that share the matrix element borrow these.
  std::vector<int> particles;
  std::uint64_t diagrams = 0;
  std::string library;  ///< a file name, with "{device}" and perhaps "{fptype}" for what it was built for
  Numbering numbering;
};

bool is_madgraph7_folder(const std::filesystem::path& folder);
/// Throws UserError if a library has to serve several matrix elements, as with MadGraph7's flavour grouping.
std::vector<MadGraph7Subprocess> read_madgraph7_folder(const std::filesystem::path& folder);

}  // namespace feynjit
