// Makes the bridge for one P directory, with no compiler.
#pragma once

#include "service/hosts/madevent/folder_process.h"
#include "service/hosts/stamp/make_library.h"

namespace feynjit {

/// A P directory that can take the bridge.
struct BridgeTarget {
  /// Throws UserError, with the reason, for one that cannot.
  explicit BridgeTarget(const std::filesystem::path& directory);

  bool has_igraph = false;  ///< which of the two signatures its Fortran calls
  MadEventSubprocess subprocess;
};

/// The bytes of the library. `subprocess` has the target's numbering, and `options` are the user's.
std::string make_bridge(const BridgeTarget& target, const FolderCard& card, Process& process,
                        std::size_t subprocess, decltype(ProcessSource::options) options);

}  // namespace feynjit
