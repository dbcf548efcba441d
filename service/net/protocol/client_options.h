// The options that a client may choose. The hardware is the server's affair.
#pragma once

#include <map>
#include <string>

#include "service/engine/options.h"

namespace feynjit::protocol {

using OptionWords = std::map<std::string, std::string>;

/// Those that differ from their defaults, in the command's words. Keys have '_' for its '-', as
/// all names in JSON do.
OptionWords client_options(const Options& options);

/// The hardware of `server`, and these choices. Throws UserError for any other key.
Options with_client_options(const Options& server, const OptionWords& words);

}  // namespace feynjit::protocol
