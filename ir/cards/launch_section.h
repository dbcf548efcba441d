// What follows `launch` in a card. It steers an event generator's run, and may change the model's parameters.
#pragma once

#include <optional>
#include <string>

#include "ir/cards/process_card.h"
#include "ir/model/parameters.h"

namespace feynjit {

/// The name of the model's parameter that a `set` statement is about: by name, or by block and codes.
std::optional<std::string> parameter_set_by(const Statement& statement, const Model& model);

/// Warns of each statement that would have changed a value in MadGraph, unless it is going to be applied.
void warn_about_launch_section(const ProcessCard& card, AfterLaunch use);

/// Applies the `set` lines and the param cards that follow `launch`, in their order. Entries of other cards
/// are skipped. On an error nothing changes.
void apply_launch_section(const ProcessCard& card, Parameters& parameters);

}  // namespace feynjit
