#pragma once

#include <filesystem>
#include <string>

namespace feynjit::protocol {

/// From `file`, else the file FEYNJIT_TOKEN_FILE, else FEYNJIT_TOKEN; empty if there is none.
std::string find_token(std::filesystem::path file = {});

}  // namespace feynjit::protocol
