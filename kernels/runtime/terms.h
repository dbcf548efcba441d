// The outputs of a kernel that are the terms of a polynomial in some inputs of the model.
#pragma once

#include "ir/program/twofold.h"
#include "kernels/runtime/job.h"

namespace feynjit::runtime {

/// Two numbers for each output, which follow the program's slots. See Expansion::columns_and_products.
template <class Slot>
struct Terms {
  const Slot* numbers;
  int outputs;

  /// At the inputs' present values.
  template <class Number, class Output>
  [[nodiscard]] FJ_INLINE Number value(Output output) const {
    Number sum = 0;
    for (int k = 0; k < outputs; ++k) sum += leading(numbers[2 * k + 1]) * output(k);
    return sum;
  }

  /// A column without an output gets `zero`, which is NaN for a bad event.
  template <class Output>
  FJ_INLINE void write(const Rows<double>& rows, Count event, double zero, Output output) const {
    Count column = 0;
    FJ_NO_UNROLL
    for (int k = 0; k < outputs; ++k) {
      const auto own = static_cast<Count>(static_cast<long long>(leading(numbers[2 * k])));
      while (column < own) put(rows, event, column++, zero);
      put(rows, event, column++, output(k));
    }
    while (column < rows.width) put(rows, event, column++, zero);
  }
};

/// Where a block's row lies, counted from its first. See ColourPlan::Block::gap.
template <class K, class Row>
FJ_INLINE Row row_in(const ColourBlock& block, Row row) {
  return K::has_terms && 2 * row >= block.size ? row + block.product_row : row;
}

}  // namespace feynjit::runtime
