#include "service/ranks/launcher.h"

#include <cstdlib>

#include "ir/support/error.h"
#include "ir/support/text.h"

namespace feynjit::ranks {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

int launched_ranks() {
  const std::string_view wish = variable("FEYNJIT_MPI");
  if (wish == "off") return 1;
  if (!wish.empty() && wish != "on") throw UserError({}, "FEYNJIT_MPI: '{}' is neither on nor off", wish);
  // Open MPI's comes first: under Slurm its ranks inherit the variables of the step that ran its daemons.
  if (const auto count = parse_int(variable("OMPI_COMM_WORLD_SIZE"))) return *count;
  // `srun --pty` is a shell, in which only one of the tasks runs what is typed.
  if (!variable("SLURM_PTY_PORT").empty()) return 1;
  return parse_int(variable("PMI_SIZE")).value_or(parse_int(variable("SLURM_STEP_NUM_TASKS")).value_or(1));
}

}  // namespace feynjit::ranks
