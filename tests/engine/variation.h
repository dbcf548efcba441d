// Gradients and parameters for each event, held against the plain values of the same process.
#pragma once

#include "tests/engine/cases.h"

namespace feynjit::testing {

struct Gradient {
  Values values, by_momenta, by_four_momenta, by_inputs;
};

/// In the inputs too, if the option `wrt` names any. `own` has a row for each event.
Gradient gradient_of(Process& process, const Sample& sample, std::span<const std::string> names = {},
                     const Values& own = {}, std::size_t subprocess = 0);

// These give what is wrong, or nothing. They compare with the interpreter.

/// Along turns of each pair of legs, and boosts of the whole event.
std::string fault_in_momenta(Process& process, const Sample& sample, std::size_t subprocess = 0);
/// In each input of the option `wrt`.
std::string fault_in_inputs(Process& process, const Sample& sample, std::size_t subprocess = 0);
/// Against a loop that sets the parameters.
std::string fault_in_own_parameters(Process& process, const Sample& sample,
                                    std::span<const std::string> names, const Values& rows,
                                    std::size_t subprocess = 0);

/// A case's first event, in its momenta and in all inputs of its model that are not zero.
std::string fault_in_gradient(const Trial& trial);
/// The same inputs, but the masses, with other values in each event.
std::string fault_in_varied_case(const Trial& trial);

}  // namespace feynjit::testing
