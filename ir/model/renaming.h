// Gives parameters and functions other names in formulas.
#pragma once

#include <map>
#include <string>

#include "ir/model/model.h"

namespace feynjit {

/// The old name of a function has an opening bracket after it.
using Renaming = std::map<std::string, std::string>;

void rename_in(Expression& formula, const Renaming& renaming);
/// In the couplings, structures, propagators, functions and assumptions: all but the parameters' own
/// formulas.
void rename_in_tables(Model& model, const Renaming& renaming);

}  // namespace feynjit
