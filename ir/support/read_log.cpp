#include "ir/support/read_log.h"

#include <mutex>
#include <optional>

namespace feynjit {
namespace {

std::mutex mutex;
std::optional<std::map<std::uint64_t, std::string>> texts;

}  // namespace

void start_read_log() {
  const std::lock_guard lock(mutex);
  texts.emplace();
}

void log_read(const std::string& file, std::string_view text) {
  const std::lock_guard lock(mutex);
  if (texts) texts->try_emplace(std::hash<std::string_view>()(text), file);
}

std::map<std::uint64_t, std::string> read_log() {
  const std::lock_guard lock(mutex);
  return texts.value_or(std::map<std::uint64_t, std::string>());
}

}  // namespace feynjit
