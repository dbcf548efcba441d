// A model without its widths. A fixed width on a charged or coloured line breaks gauge invariance.
#pragma once

#include "ir/model/parameters.h"

namespace feynjit::check {

/// Its particles and parameters keep their indices.
std::shared_ptr<const Model> without_widths(const Model& model);

/// The inputs of `parameters`, for a copy of their model.
Parameters carried_over(const Parameters& parameters, std::shared_ptr<const Model> copy);

}  // namespace feynjit::check
