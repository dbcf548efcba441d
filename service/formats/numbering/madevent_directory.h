// The tables in one SubProcesses/P* directory of a folder that MadGraph generated for MadEvent.
#pragma once

#include <filesystem>
#include <vector>

#include "ir/diagrams/numbering.h"
#include "service/formats/numbering/helicity_loop.h"
#include "service/formats/numbering/propagator_calls.h"

namespace feynjit {

/// One matrix*.f of the directory.
struct MadEventSubprocess {
  /// PDG codes, the incoming ones first. Other flavours that share the matrix element borrow these.
  std::vector<int> particles;
  int incoming = 2;
  Numbering numbering;
  /// Entry c - 1 is the diagram of MadEvent's configuration c, or 0 if this subprocess lacks it.
  std::vector<std::uint32_t> diagram_of_config;
  PropagatorCalls propagators;
  HelicityLoop helicity_loop;
};

bool is_madevent_directory(const std::filesystem::path& directory);
/// Its MAXSPROC subprocesses, in their order.
std::vector<MadEventSubprocess> read_madevent_directory(const std::filesystem::path& directory);

}  // namespace feynjit
