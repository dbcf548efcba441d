// The words of options, and the values that they stand for. Reports use the same words.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "service/engine/summary.h"
#include "service/engine/words.h"

namespace feynjit {

const Words<Backend>& backend_words();
const Words<Stage>& stage_words();

/// A whole number within the limits, in digits or as "1e6". `option` is for the message.
std::uint64_t parse_in_range(std::string_view option, std::string_view word, std::uint64_t least,
                             std::uint64_t most);
/// "on" or "off".
bool parse_flag(std::string_view option, std::string_view word);
/// A finite number above zero.
double parse_positive(std::string_view option, std::string_view word);
/// "0", "0,2", or "all", which gives an empty list.
std::vector<int> parse_devices(std::string_view option, std::string_view word);

}  // namespace feynjit
