// The beginning and the end of a job that a launcher started.
#pragma once

#include <functional>

#include "service/tools/ranks/ranks.h"
#include "service/tools/ranks/transport.h"

namespace feynjit::ranks {

/// Starts MPI and runs `job` on every rank. It returns only if all did well. Otherwise the first rank throws
/// the error, whoever had it, and must then call `abort_job`; the others wait for that.
/// Each rank throws SystemError if MPI is missing.
void run_job(const std::function<void(const Ranks&, const Node&)>& job);

/// Ends all ranks with this exit status. Without a job it does nothing.
void abort_job(int status);

}  // namespace feynjit::ranks
