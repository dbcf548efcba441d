// What the system says of this machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace feynjit {

/// The make of the CPU. It needs no compiler.
const std::string& cpu_name();

/// The least limit on memory of this process's control group and of those above it, as the file system at
/// `root` shows them. UINT64_MAX if there is none.
std::uint64_t control_group_limit(const std::filesystem::path& root);

/// The bytes that this process may use: the least of the machine's, its control group's and its own limit.
std::uint64_t memory_limit();

}  // namespace feynjit
