// Checks of what a kernel makes of an event's momenta, for any back end.
#pragma once

#include "tests/engine/cases.h"

namespace feynjit::testing {

/// Every event is inspected, whatever its place in the batch, with and without per-event outputs.
void check_inspection(const Options& options);
/// Helicities and channel weights of boosted events are those at rest.
void check_rest_frame(const Options& options);
/// `$ z` drops the Z within bwcutoff widths of its pole, and nowhere else.
void check_excluded_resonance(const Options& options);

}  // namespace feynjit::testing
