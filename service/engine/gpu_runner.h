#pragma once

#include "service/engine/gpu_context.h"
#include "service/engine/runner.h"

namespace feynjit {

/// With no cards, the kernel is only compiled into the cache. The cards must outlive the runner.
std::unique_ptr<Runner> make_gpu_runner(const Plan& plan, const Options& options,
                                        std::span<const std::unique_ptr<GpuContext>> cards);

}  // namespace feynjit
