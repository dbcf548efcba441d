#include "service/tools/ranks/launcher.h"

#include "ir/support/environment.h"
#include "ir/support/error.h"
#include "ir/support/text.h"

namespace feynjit::ranks {
namespace {

std::optional<int> number_in(const char* variable) {
  return parse_int(environment_variable(variable).value_or(""));
}

}  // namespace

int launched_ranks() {
  const std::string wish = environment_variable("FEYNJIT_MPI").value_or("on");
  if (wish == "off") return 1;
  if (wish != "on") throw UserError({}, "FEYNJIT_MPI: '{}' is neither on nor off", wish);
  // Open MPI's comes first: under Slurm its ranks inherit the variables of the step that ran its daemons.
  if (const auto count = number_in("OMPI_COMM_WORLD_SIZE")) return *count;
  // `srun --pty` is a shell, in which only one of the tasks runs what is typed.
  if (environment_variable("SLURM_PTY_PORT")) return 1;
  return number_in("PMI_SIZE").value_or(number_in("SLURM_STEP_NUM_TASKS").value_or(1));
}

}  // namespace feynjit::ranks
