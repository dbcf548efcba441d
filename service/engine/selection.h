// Evaluates some of the events of a batch in host memory, through compact copies of its arrays.
#pragma once

#include <functional>
#include <span>

#include "service/engine/arrays.h"

namespace feynjit {

/// Calls `evaluate` on the events of the list, and puts its results in their places.
void evaluate_selection(std::span<const std::size_t> list, Events events, const Results& results,
                        const Extents& extents,
                        const std::function<void(const Events&, const Results&)>& evaluate);

}  // namespace feynjit
