#include "service/cli/cores.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

#include <sched.h>

namespace feynjit::cli {

int usable_cores() {
  cpu_set_t mask;
  const bool has_mask = sched_getaffinity(0, sizeof mask, &mask) == 0;
  double cores = has_mask ? CPU_COUNT(&mask) : static_cast<int>(std::thread::hardware_concurrency());
  // The file holds "max 100000" where there is no quota.
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)
    cores = std::min(cores, std::ceil(quota / period));
  return std::max(1, static_cast<int>(cores));
}

}  // namespace feynjit::cli
