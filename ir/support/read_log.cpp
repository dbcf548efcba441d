#include "ir/support/read_log.h"

#include <mutex>
#include <optional>

namespace feynjit {
namespace {

std::mutex mutex;
std::optional<std::map<std::string, std::uint64_t>> texts;

}  // namespace

void start_read_log() {
  const std::lock_guard lock(mutex);
  texts.emplace();
}

void log_read(const std::string& file, std::string_view text) {
  const std::lock_guard lock(mutex);
  if (texts) texts->try_emplace(file, std::hash<std::string_view>()(text));
}

std::map<std::string, std::uint64_t> read_log() {
  const std::lock_guard lock(mutex);
  return texts.value_or(std::map<std::string, std::uint64_t>());
}

}  // namespace feynjit
