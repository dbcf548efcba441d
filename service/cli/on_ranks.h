#pragma once

#include <span>

#include "service/cli/console.h"
#include "service/cli/request.h"

namespace feynjit::cli {

/// Runs a verb as one of several ranks, with its share of the node. Throws UserError if it shares no work.
void run_on_ranks(Request request, std::span<char*> arguments, Console& console);

}  // namespace feynjit::cli
