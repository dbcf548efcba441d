// What the system says of this machine.
#pragma once

#include <cstdint>
#include <string>

namespace feynjit {

/// The make of the CPU. It needs no compiler.
const std::string& cpu_name();

/// The bytes that this process may use: the least of the machine's, its control group's and its own limit.
std::uint64_t memory_limit();

}  // namespace feynjit
