// Evaluates some of the events of a batch in host memory, through compact copies of its arrays.
#pragma once

#include <functional>
#include <span>

#include "service/engine/batch.h"

namespace feynjit {

/// The numbers that one event has in each array of rows.
struct RowWidths {
  std::size_t momenta = 0, orders = 0, shares = 0, helicity_values = 0, amplitudes = 0;
};

/// Calls `evaluate` on the events of the list, and puts its results in their places.
void evaluate_selection(std::span<const std::size_t> list, Events events, Results results,
                        const RowWidths& widths,
                        const std::function<void(const Events&, const Results&)>& evaluate);

}  // namespace feynjit
