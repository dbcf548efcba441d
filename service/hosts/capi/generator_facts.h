// What the Python package's event generator asks of a card. These keys are its alone, and may change.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/hosts/capi/session.h"

namespace feynjit::capi {

/// For each diagram, the number of its lines, and then each line's legs and signed PDG code.
std::vector<std::int64_t> diagram_lines(Process& process, std::size_t subprocess);

/// generator          in JSON: the card's text, its lines from `launch` on, and its decay chains' parents
/// particles          in JSON: a row of code, name, mass, width, spin and colour for each
/// launch-param-card  the present parameters, with the lines after `launch` applied
std::optional<std::string> generator_text(Session& session, std::string_view key);

}  // namespace feynjit::capi
