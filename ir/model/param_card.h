// Writing a param card.
#pragma once

#include <string>

#include "ir/model/parameters.h"

namespace feynjit {

/// An SLHA card that MadGraph can read, and from which Parameters::parse_card gets the same bits back. Like
/// MadGraph's, it also lists the masses and widths that are not inputs, for the programs further down the
/// chain. `decay_tables` take the place of the DECAY lines with their codes.
std::string write_param_card(const Parameters& parameters,
                             const std::map<int, std::string>& decay_tables = {});

}  // namespace feynjit
