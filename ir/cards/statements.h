// A process card as a list of commands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

struct Statement {
  std::string command;    ///< its first word, in lower case
  std::string arguments;  ///< the rest
  Location where;         ///< of its first line
  int column = 1;         ///< of `arguments`, with continuation lines joined
  std::string text{};     ///< all of it, as written
};

/// Joins continuation lines, drops comments, and splits at semicolons.
std::vector<Statement> split_statements(std::string_view text, const std::string& name);
/// The reverse. Each statement is on its old line, so that messages point at the right place.
std::string join_statements(const std::vector<Statement>& statements);

/// Moves the first word of the arguments out of them, in lower case: the `process` of `add process`.
std::string take_keyword(Statement& statement);

/// Whether it is `add model`.
bool adds_model(Statement statement);

/// Throws UserError with the position of the first character beyond printable ASCII, which is most often a
/// look-alike pasted from a paper.
void require_ascii(const Statement& statement);

}  // namespace feynjit
