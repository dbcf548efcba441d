// The inputs of the model that the events of a batch bring: see Events::parameter_names.
#pragma once

#include "ir/model/parameters.h"
#include "service/engine/batch.h"

namespace feynjit {

/// Throws UserError for a name that is not that of one input, or is repeated.
std::vector<int> event_inputs(const Model& model, const Events& events);
/// Throws UserError for those too, and if the names and the arrays do not go together.
void check_event_parameters(const Model& model, const Events& events);
/// In either way.
bool brings_alpha_s(const Model& model, const Events& events);

/// Those of the card, with one event's own from host memory. Throws UserError if the model cannot take them.
Parameters parameters_of_event(Parameters card, const Events& events, std::size_t event);

}  // namespace feynjit
