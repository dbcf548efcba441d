// MadGraph's `set NAME VALUE` and `set BLOCK CODES VALUE`, in scripts and in reweight cards.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "ir/model/parameters.h"

namespace feynjit {

/// The parameters that the words before the value stand for. Throws UserError if there are none.
std::vector<int> parameters_meant(std::span<const std::string> target, const Model& model,
                                  const Location& where);

struct NewValue {
  double value = 0;
  Location where;
};

/// Sets all at once, since the way from one valid point to another may lead through invalid ones. What is no
/// input may be given only the value that it then has. `where` is blamed for a fault of several together.
void set_together(Parameters& parameters, const std::map<int, NewValue>& values, const Location& where);

}  // namespace feynjit
