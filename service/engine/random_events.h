// RAMBO for a subprocess, on the host's threads or on a card.
#pragma once

#include "ir/model/parameters.h"
#include "ir/support/thread_pool.h"
#include "service/engine/batch.h"
#include "service/engine/gpu_context.h"
#include "service/engine/summary.h"

namespace feynjit {

/// On `card` if there is one. Throws UserError if the energy is below the threshold.
void make_random_events(const SubprocessInfo& subprocess, const Parameters& parameters,
                        const RandomEvents& request, double* momenta, double* alpha_s, ThreadPool& pool,
                        GpuContext* card);

}  // namespace feynjit
