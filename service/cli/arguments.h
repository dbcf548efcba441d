#pragma once

#include <string>
#include <variant>

#include "service/cli/request.h"

namespace feynjit::cli {

/// A request, or the text that answers --help or --version. Throws UserError for any fault in the words.
std::variant<Request, std::string> parse_arguments(int argc, const char* const* argv);

}  // namespace feynjit::cli
