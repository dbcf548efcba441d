// The commands on a line of a reweight card.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit::reweight {

struct Command {
  enum class Kind : std::uint8_t { launch, path, other };
  Kind kind = Kind::other;
  std::string text;                  ///< a path that stood in quotes, or all of another command
  std::vector<std::string> options;  ///< of `launch`, without their quotes
};

/// ';' separates commands, and '#' or '!' starts a comment. Quotes protect them in a path and in an option of
/// `launch`; elsewhere a quote may be part of a particle's name.
std::vector<Command> split_commands(std::string_view line, const Location& where);

}  // namespace feynjit::reweight
