// Subprocesses as users name them. Messages count them from `first_number`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "service/engine/summary.h"

namespace feynjit {

std::vector<std::size_t> all_subprocesses(std::span<const SubprocessInfo> all);
/// For a message: the first few, each on a new line.
std::string list_subprocesses(std::span<const SubprocessInfo> all, const std::vector<std::size_t>& indices,
                              std::size_t first_number);
/// Throws UserError with a list unless exactly one has this name.
std::size_t find_subprocess(std::span<const SubprocessInfo> all, const std::string& name,
                            const Location& card, std::size_t first_number);

}  // namespace feynjit
