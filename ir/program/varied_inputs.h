// Inputs of the model that a kernel treats as variables, and the code that takes them to its slots.
#pragma once

#include <vector>

#include "ir/program/code.h"

namespace feynjit {

/// Indices into the model's parameters. A plan assumes nothing of their values.
struct VariedInputs {
  std::vector<int> of_events;  ///< each event brings these, in this order
  std::vector<int> wrt;        ///< the gradient is in these

  [[nodiscard]] bool empty() const { return of_events.empty() && wrt.empty(); }
  bool operator==(const VariedInputs&) const = default;
};

/// The model's formulas. Their inputs are an event's own parameters. They read the program's slots at the
/// param card's values, and after those `number_count` more, for the parts of formulas that do not vary.
struct ParameterCode {
  VariedInputs inputs;
  int number_count = 0;
  /// The place of alpha_s in those two lists, or -1. It is in no formula, but in `input_coupling`.
  int alpha_s_of_events = -1, alpha_s_in_wrt = -1;
  std::vector<int> particles;  ///< of the legs

  Code slots;  ///< all of the program's, for one event
  Code
      conditions;  ///< the size of each leg's mass, and then a number that is positive if a width is negative
  Code slopes;     ///< by each of `wrt`, from those of the slots in operand 0

  bool operator==(const ParameterCode&) const = default;
};

}  // namespace feynjit
