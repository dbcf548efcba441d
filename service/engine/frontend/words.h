// The words of options, and the values that they stand for. Reports use the same words.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/request.h"
#include "service/engine/summary.h"

namespace feynjit {

const Words<Backend>& backend_words();
const Words<Stage>& stage_words();
/// What the interfaces call a kernel's detail, in the order of FJ_DETAIL_VALUE and its kin.
const Words<Needs>& detail_words();
/// The correlations that a kernel gives beside its detail, as their outputs' names with commas between.
std::string correlations_word(Needs needs);
Needs parse_correlations(std::string_view option, std::string_view word);

/// An option's key with '_' for its '-', as all names in JSON have.
std::string json_key(std::string_view key);

/// "on" or "off".
bool parse_flag(std::string_view option, std::string_view word);
/// A finite number above zero.
double parse_positive(std::string_view option, std::string_view word);
/// "0", "0,2", or "all", which gives an empty list.
std::vector<int> parse_devices(std::string_view option, std::string_view word);

}  // namespace feynjit
