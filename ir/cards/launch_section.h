// What follows `launch` in a card. It steers an event generator's run, and is skipped.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "ir/cards/statements.h"
#include "ir/model/model.h"

namespace feynjit {

/// The name of the model's parameter that a `set` statement is about: by name, or by block and codes.
std::optional<std::string> parameter_set_by(const Statement& statement, const Model& model);

/// Warns of each statement that would have changed a value in MadGraph.
void warn_about_launch_section(std::span<const Statement> statements, const Model& model);

}  // namespace feynjit
