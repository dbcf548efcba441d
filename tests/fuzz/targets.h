// What the fuzzer feeds its inputs to. Between them, the targets reach every reader of the user's files.
#pragma once

#include <filesystem>
#include <string_view>

namespace feynjit::fuzz {

struct Places {
  std::filesystem::path sources;  ///< tests/fuzz
  std::filesystem::path scratch;  ///< a folder that each run may overwrite
};

/// Gives the input to each reader of the target `cards`, `events`, `model` or `numbering`, and returns how
/// many accepted it. A refusal is a UserError, which is caught; whatever escapes is a fault.
int run_target(std::string_view target, std::string_view input, const Places& places);

}  // namespace feynjit::fuzz
