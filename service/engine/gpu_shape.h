// How a program is laid over a GPU. All of it follows from the architecture's name, so that a kernel compiled
// for an absent card is the one that the card will ask for.
#pragma once

#include "kernels/emit/kernel_shape.h"
#include "service/engine/options.h"

namespace feynjit {

Layout gpu_layout(const Currents& currents, const ColourPlan& colour, const Options& options);
KernelShape gpu_shape(const Program& program, const Options& options);

/// Throws UserError for what the architecture can't do.
void check_gpu_options(const Options& options);

}  // namespace feynjit
