// Holds a process's polynomial against its plain values.
#pragma once

#include "tests/engine/cases.h"

namespace feynjit::testing {

/// The rows of the output `polynomial`, end to end.
Values polynomial_of(Process& process, const Sample& sample, std::size_t subprocess = 0);

/// The largest difference from the interpreter's values at a few points, relative to the size of the terms.
/// It goes through all subprocesses, and through the kernel's own value too.
double polynomial_error(Process& process);

/// In the model top_eft, with each way to lay out a polynomial's kernel. A trial's name is its process.
std::vector<Trial> polynomial_trials(Backend backend);
Process load_polynomial(const Trial& trial);
/// For check_each.
std::string check_polynomial(const Trial& trial);

}  // namespace feynjit::testing
