// The functions that a formula may call although its model does not define them: Python's own, and cmath's.
#pragma once

#include <string_view>
#include <vector>

#include "ir/model/series.h"

namespace feynjit {

/// An unknown name, or a wrong number of arguments, gives a refusal that names the function.
Series call_builtin(std::string_view name, const std::vector<Series>& arguments);

}  // namespace feynjit
