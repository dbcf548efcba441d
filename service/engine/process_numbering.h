// A numbering from a folder, applied to a process.
#pragma once

#include "service/engine/process.h"
#include "service/formats/numbering/read_numbering.h"

namespace feynjit {

/// The PDG codes of a subprocess, the incoming ones first.
inline std::vector<int> leg_codes(const Process& process, std::size_t subprocess) {
  const SubprocessInfo& info = process.subprocesses().at(subprocess);
  std::vector<int> codes;
  for (const auto* side : {&info.incoming, &info.outgoing}) {
    for (const int particle : *side) codes.push_back(process.model().particles.at(particle).pdg);
  }
  return codes;
}

inline void use_numbering(Process& process, std::size_t subprocess, const std::filesystem::path& folder) {
  process.set_numbering(subprocess, read_numbering(folder, leg_codes(process, subprocess)));
}

}  // namespace feynjit
