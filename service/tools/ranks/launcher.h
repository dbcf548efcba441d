#pragma once

#include <string_view>

namespace feynjit::ranks {

/// The copies of this program that mpirun, mpiexec or srun has started, by the variables that these set.
/// It is 1 without a launcher, and with FEYNJIT_MPI=off. MPI is not needed.
int launched_ranks();

/// The way out of most refusals.
inline constexpr std::string_view how_to_run_apart =
    "if each rank is meant to do a job of its own, set FEYNJIT_MPI=off";

}  // namespace feynjit::ranks
