#pragma once

#include <span>
#include <string>

#include "service/tools/tune/trial.h"

namespace feynjit::tune {

struct Panel {
  std::string title;
  Tuning tuning;
};

/// An SVG picture of the rate against the diagrams per group, with the panels one below the other.
std::string plot(std::span<const Panel> panels);

}  // namespace feynjit::tune
