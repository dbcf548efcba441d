// Which cards and models a program has read, so that the ranks of a job can tell whether theirs agree.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace feynjit {

/// Until this is called, nothing is kept.
void start_read_log();
void log_read(const std::string& file, std::string_view text);
/// The hash of each file's text, by the file's name.
std::map<std::string, std::uint64_t> read_log();

}  // namespace feynjit
