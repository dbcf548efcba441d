#pragma once

#include <span>
#include <string>

#include "ir/program/code.h"
#include "ir/program/precision.h"

namespace feynjit {

struct CodeStyle {
  std::string_view results = "out";  ///< the array that takes them
  bool wide_results = false;
  int result_stride = 1, operand_stride = 1;  ///< numbers from one cell to the next
  Precision precision = Precision::fp64;
  bool has_narrow_slots = true;  ///< else all slots are read from the wide ones
  std::span<const double> frozen_slots;
  /// If not zero, `step.load(operand, row)` gives this many cells of an operand at once.
  int chunk = 0;
  int sum_stride = 1, slot_stride = 1;
  /// If not zero, result `operand * operand_span + k` goes to cell k of that operand, as soon as it is known.
  int operand_span = 0;
};

/// Statements that are C++, CUDA and HIP alike, on the types Real and Wide.
std::string print_code(const Code& code, const CodeStyle& style);

}  // namespace feynjit
