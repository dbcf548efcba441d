#include "service/engine/machine.h"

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

std::uint64_t control_group_limit(const std::filesystem::path& root) {
  std::uint64_t bytes = UINT64_MAX;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is "0::PATH" in version 2, and "N:CONTROLLERS:PATH" in version 1.
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() < 3) continue;
    const bool is_unified = fields[1].empty();
    if (!is_unified && std::ranges::count(split(fields[1], ','), "memory") == 0) continue;
    std::filesystem::path folder = root / (is_unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    // A batch system limits a group above the program's own, and a container shows only the root.
    for (const std::string_view name : split(fields[2], '/')) {
      folder /= name;
      std::ifstream file(folder / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
      if (std::uint64_t limit = 0; file >> limit) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

std::uint64_t memory_limit() {
  static const std::uint64_t of_machine = std::min(
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE), control_group_limit("/"));
  rlimit own{};
  return getrlimit(RLIMIT_AS, &own) == 0 ? std::min<std::uint64_t>(of_machine, own.rlim_cur) : of_machine;
}

}  // namespace feynjit
