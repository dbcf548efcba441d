// The meaning of --subprocess.
#pragma once

#include <cstddef>
#include <vector>

#include "service/cli/request.h"

namespace feynjit::cli {

/// The subprocess that the request names, else the card's only one. Otherwise throws UserError with a list.
std::size_t choose_one(const Request& request, const Process& process);
/// The subprocess that the request names, else all.
std::vector<std::size_t> choose_some(const Request& request, const Process& process);

}  // namespace feynjit::cli
