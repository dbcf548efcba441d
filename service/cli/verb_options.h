// What each verb takes, and its help.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "service/cli/request.h"

namespace feynjit::cli {

struct VerbOption {
  std::string heading;  ///< empty for one that the help leaves out
  std::string name;     ///< "-o,--output", or "CARD" for a positional one
  std::string kind;     ///< of its value, for the help; empty for a flag, whose value is "on"
  std::string help;
  /// Throws UserError, which says what would have been right.
  std::function<void(const std::string& word)> store;
  bool is_required = false;
  bool is_repeatable = false;  ///< each value counts, and not only the last

  [[nodiscard]] bool is_positional() const { return !name.starts_with('-'); }
};

struct VerbDescription {
  Verb verb = Verb::eval;
  std::string purpose, examples;
  std::vector<VerbOption> options;
};

/// In the order of the help. The options store their values in `request`.
std::vector<VerbDescription> describe_verbs(Request& request);

}  // namespace feynjit::cli
