// What a program has beside its tables to give the derivatives of its value.
#pragma once

#include <optional>
#include <vector>

#include "ir/program/code.h"

namespace feynjit {

/// A *slope* is the derivative of the sum of the outputs, before the normalisation, by one number.
///
/// A routine with n operands has a reverse one, whose operands are: those n; their slopes, which it adds to;
/// the slopes of the routine's results; those of its slots; and those of its sums or its inputs. Result
/// `operand * operand_span + k` goes to cell k of that operand.
struct GradientCode {
  static constexpr int operand_span = 1 << 16;

  std::vector<Code> seeds, terms, finishes, products;
  /// In their place: the outputs, then the slope of each input of unrolled code, then that of each slot.
  std::optional<Code> unrolled;
  Code normalisation;  ///< its derivative by `input_coupling`
};

}  // namespace feynjit
