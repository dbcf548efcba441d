#pragma once

#include <cstdlib>

#include "tests/cli/program.h"

namespace feynjit::testing {

/// Has a copy of the small MadEvent folder as `mg`, and a link `P` to its directory for g g > t t~.
struct MadEventWorkspace : Workspace {
  MadEventWorkspace() {
    output("cp -RP '" FEYNJIT_SOURCE_DIR "/tests/data/madevent' mg && ln -s mg/SubProcesses/P1_gg_ttx P");
    // These tests need the same few kernels, so they share the suites' cache.
    if (const char* cache = std::getenv("FEYNJIT_CACHE_DIR"))
      output("mkdir -p '" + std::string(cache) + "' && ln -s '" + cache + "' cache");
  }
};

}  // namespace feynjit::testing
