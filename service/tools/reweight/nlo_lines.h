// The tree-level processes that an NLO sample has events of: the Born process, and those with a further
// parton.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ir/cards/process_card.h"
#include "ir/cards/statements.h"

namespace feynjit::reweight {

/// A process that had a part such as `[QCD]`.
struct NloLine {
  std::size_t later_lines = 0;      ///< the processes that follow it in the card
  std::vector<std::string> orders;  ///< in which it is corrected
  Location where;
};

/// Takes those parts out, which leaves the Born processes. Throws UserError for a process without one.
std::vector<NloLine> remove_corrections(std::vector<Statement>& statements);

/// The commands that add the real emissions to `born`, each under the number of its Born process.
std::vector<Statement> real_emissions(const ProcessCard& born, const std::vector<NloLine>& lines);

}  // namespace feynjit::reweight
