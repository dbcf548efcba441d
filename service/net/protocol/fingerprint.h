#pragma once

#include <string>

#include "ir/cards/process_card.h"
#include "ir/diagrams/numbering.h"
#include "ir/model/parameters.h"

namespace feynjit::protocol {

/// A hash of the model's tables and the card's lines. It ignores the model's name, and where anything was
/// read from. Clients compare theirs with a server's, so it must not change for a card that hasn't.
std::string fingerprint(const ProcessCard& card);
/// A hash of the bits of the inputs.
std::string fingerprint(const Parameters& parameters);
std::string fingerprint(const Numbering& numbering);

}  // namespace feynjit::protocol
