// The diagrams of a card on one HTML page, which needs no other file and runs no script.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "service/engine/process.h"

namespace feynjit::draw {

struct PageOptions {
  std::uint64_t first = 1;     ///< of each subprocess
  std::uint64_t limit = 2000;  ///< for the whole page, shared evenly among the subprocesses
  bool channels = false;       ///< adds the numbers of Process::numbering
};

/// Throws UserError if no subprocess has the first diagram.
std::string diagram_page(Process& process, std::span<const std::size_t> subprocesses,
                         const PageOptions& options);

}  // namespace feynjit::draw
