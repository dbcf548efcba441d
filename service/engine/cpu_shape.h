// How a program is laid over a CPU's vectors and caches.
#pragma once

#include "jit/cpu/cpu.h"
#include "kernels/emit/kernel_shape.h"
#include "service/engine/options.h"

namespace feynjit {

/// The same for every CPU, so that a plan needs no compiler.
Layout cpu_layout(const Currents& currents, const ColourPlan& colour, const Options& options);
KernelShape cpu_shape(const Program& program, const jit::CpuTarget& target);

}  // namespace feynjit
