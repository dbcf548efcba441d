// The syntax of one process, with its decays.
#pragma once

#include <string_view>

#include "ir/cards/multiparticles.h"
#include "ir/cards/process_card.h"

namespace feynjit {

/// What follows `generate` or `add process`. It gets `tag` unless it has an `@N`.
ProcessLine parse_process(std::string_view text, const Multiparticles& names, int tag, const Location& where);

/// Throws UserError if the process has a part such as `[QCD]`.
void refuse_loops(std::string_view text, const Location& where);

}  // namespace feynjit
