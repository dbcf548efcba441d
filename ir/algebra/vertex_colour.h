// From a UFO colour structure to flows.
#pragma once

#include "ir/algebra/colour.h"
#include "ir/model/model.h"

namespace feynjit {

/// The structure of a vertex whose legs have the given representations. The leg `open`, unless it is
/// negative, becomes the open leg of a current. The Fierz identity is applied to it here, where its U(1)
/// terms cancel one by one; among summed currents they would cancel only numerically. With `leading`, they
/// are left out.
ColourSumOfFlows vertex_colour(const Structure& structure, Representations legs, int open,
                               bool leading = false);

}  // namespace feynjit
