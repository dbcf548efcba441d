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

/// A kernel whose events bring the scale of a model's running needs none from the card. These are then the
/// card's parameters with some scale, and otherwise none.
std::optional<Parameters> with_stand_in_scale(const Parameters& card,
                                              const std::vector<int>& inputs_of_events);

/// Those of the card, with one event's own from host memory. Throws UserError if the model cannot take them.
Parameters parameters_of_event(Parameters card, const Events& events, std::size_t event);

}  // namespace feynjit
