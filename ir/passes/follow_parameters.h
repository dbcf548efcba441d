#pragma once

#include "ir/program/program.h"

namespace feynjit {

/// The formulas from the varied inputs to the program's slots, and their derivatives. Throws UserError if the
/// model cannot follow those inputs, as when its restriction has built in their values.
ParameterCode follow_parameters(const Program& program, const VariedInputs& inputs,
                                std::vector<int> particles, const Parameters& parameters);

bool events_move_mass(int particle, const VariedInputs& inputs, const Parameters& parameters);

}  // namespace feynjit
