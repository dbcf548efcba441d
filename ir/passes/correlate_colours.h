#pragma once

#include "ir/program/colour_plan.h"
#include "ir/program/correlation_plan.h"
#include "ir/program/currents.h"

namespace feynjit {

/// Ti.Tj between the members of the colour basis, for each two coloured legs. All legs count as outgoing, so
/// the sum of all Ti vanishes. Throws UserError if the matrices are too large.
ColourCorrelations correlate_colours(const Currents& currents, const ColourPlan& colour);

}  // namespace feynjit
