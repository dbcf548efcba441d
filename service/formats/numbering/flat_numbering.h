// A numbering as the arrays of fj_numbering.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/diagrams/numbering.h"

namespace feynjit {

struct FlatNumbering {
  std::vector<std::int32_t> helicities, flows, channels;
};

FlatNumbering flatten(const Numbering& numbering);

}  // namespace feynjit
