// How a user names inputs of a model: one by one, by wildcards, or by the block of the param card.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model/model.h"

namespace feynjit {

/// Whether the word may stand for several inputs: it has a `*` or a `?`, or is `block:NAME`.
bool is_input_pattern(std::string_view word);

/// The inputs that a name or a pattern stands for, in the model's order. Letter case is ignored if nothing
/// matches otherwise. Throws UserError if there is none, and then says that a parameter "cannot be `used`".
std::vector<int> inputs_named(const Model& model, std::string_view word, std::string_view used,
                              const Location& where);

/// Those of each word in turn, as the option `wrt` takes them. A pattern leaves out those that came before.
std::vector<int> inputs_named(const Model& model, std::span<const std::string> words,
                              const Location& where = {"wrt"});

/// What follows the name of a parameter that is no input, in a sentence.
std::string why_not_adjustable(const Model& model, const Parameter& parameter);

}  // namespace feynjit
