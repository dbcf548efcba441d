#pragma once

#include "ir/program/program.h"

namespace feynjit {

/// Writes the formulas of a ParameterCode that has its inputs and its particles. Gives the numbers that they
/// read.
std::vector<double> write_parameter_code(const Program& program, const Parameters& parameters,
                                         ParameterCode& code);

}  // namespace feynjit
