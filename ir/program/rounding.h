// From what a program gathers of an event to the estimate of its value's error. Kernels include this.
#pragma once

#include "ir/program/twofold.h"

namespace feynjit {

/// Stored cells, or further outputs of unrolled code: see ir/passes/estimate_rounding.h.
constexpr int noise_cell = 0, condition_cell = 1, rounding_cells = 2;

struct RoundingModel {
  double noise_weight;  ///< turns the noise into the units of the value before its normalisation
  /// The relative errors that stand for a step of a current, for a denominator and for the colour sum.
  double of_currents, of_denominators, of_colour_sum;
  double underflow;  ///< an absolute error
  bool interferes;   ///< the value is not the whole square, so its terms can cancel
};

/// Relative to `value`, which is not normalised. It is 1 where no digit is sure.
template <class Lanes>
FJ_INLINE Lanes relative_error(const RoundingModel& model, Lanes value, Lanes noise, Lanes conditions) {
  const Lanes size = if_positive(value, value, -value), inverse = 1.0 / size;
  const Lanes cancellation = model.noise_weight * noise * inverse;
  const Lanes of_terms = model.of_denominators * square_root(conditions) + model.of_colour_sum;
  const Lanes error = model.underflow * inverse +
                      (model.interferes ? cancellation * (model.of_currents + of_terms)
                                        : square_root(cancellation) * model.of_currents + of_terms);
  // Each test is false for NaN.
  const Lanes is_exact_zero = if_positive(1e-300 - (size + noise + model.underflow), Lanes(1), Lanes(0));
  return if_positive(1.0 - error - size * 0.0, error, 1.0 - is_exact_zero);
}

}  // namespace feynjit
