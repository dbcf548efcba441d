#include "service/core/machine.h"

#include <algorithm>
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "ir/support/text.h"

namespace feynjit {

const std::string& cpu_name() {
  static const std::string name = [] {
    std::string found;
    std::ifstream file("/proc/cpuinfo");
    // The first core's entry ends at an empty line. Clouds give several generations one name.
    for (std::string line; std::getline(file, line) && !line.empty();) {
      const std::vector<std::string_view> fields = split(line, ':');
      const std::string_view key = trim(fields[0]);
      if (key != "model name" && key != "model" && key != "CPU part") continue;
      found += (found.empty() ? "" : " ") + std::string(trim(fields.back()));
    }
    return found;
  }();
  return name;
}

std::uint64_t memory_limit() {
  static const std::uint64_t of_machine = [] {
    std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
      if (std::uint64_t limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
    }
    return bytes;
  }();
  rlimit own{};
  return getrlimit(RLIMIT_AS, &own) == 0 ? std::min<std::uint64_t>(of_machine, own.rlim_cur) : of_machine;
}

}  // namespace feynjit
