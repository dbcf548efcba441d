// The process card in a banner. It records a finished session, so what MadGraph let pass there must pass
// here.
#pragma once

#include <vector>

#include "ir/cards/statements.h"
#include "service/formats/lhe/header.h"

namespace feynjit::reweight {

/// The commands that made the events' process, with their lines in the file. Throws UserError if the banner
/// has none, or if the events are no longer of that process.
std::vector<Statement> banner_commands(const lhe::Header& header);

}  // namespace feynjit::reweight
