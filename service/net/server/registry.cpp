#include "service/net/server/registry.h"

#include <random>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"
#include "service/net/http/refusal.h"
#include "service/net/server/gate.h"

namespace feynjit::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t word_size = 24;

std::string random_word() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace

std::string Loaded::shared_id(std::uint64_t revision) const {
  return revision == 0 ? name : name + std::to_string(revision);
}

std::string without_keys(std::string_view text) {
  std::string safe;
  std::size_t digits = 0;
  for (const char c : text) {
    digits = is_digit(c) || (c >= 'a' && c <= 'f') ? digits + 1 : 0;
    if (digits <= word_size) safe += c;
    if (digits == word_size + 1) safe += "...";
  }
  return safe;
}

Loaded Registry::take_idle() {
  const Loaded* oldest = nullptr;
  for (const auto& [name, loaded] : handles_) {
    const bool is_idle = !loaded.is_permanent && loaded.handle.use_count() == 1 &&
                         Clock::now() - loaded.last_use >= time_to_be_idle;
    if (is_idle && (oldest == nullptr || loaded.last_use < oldest->last_use)) oldest = &loaded;
  }
  if (oldest == nullptr) return {};
  Loaded taken = *oldest;
  handles_.erase(taken.name);
  spdlog::info("dropped {}, which was idle", taken.name);
  return taken;
}

bool Registry::drop_idle() {
  std::unique_lock lock(mutex_);
  const Loaded dropped = take_idle();
  lock.unlock();
  return dropped.handle != nullptr;
}

Loaded Registry::add(std::shared_ptr<Handle> handle, bool is_permanent) {
  Loaded added{random_word(), random_word(), std::move(handle), is_permanent, Clock::now()}, dropped;
  const std::lock_guard lock(mutex_);
  if (handles_.size() >= most_) {
    dropped = take_idle();
    if (!dropped.handle)
      throw http::Refusal(http::faults::busy,
                          "{} processes are loaded and in use, which is --max-processes; unload one", most_);
  }
  handles_[added.name] = added;
  spdlog::info("loaded {} as {}", added.handle->card->lines.front(), added.name);
  return added;
}

Found Registry::find(std::string_view id) {
  const std::string_view name = id.substr(0, word_size), rest = id.substr(name.size());
  const std::lock_guard lock(mutex_);
  if (const auto found = handles_.find(name); found != handles_.end()) {
    Loaded& loaded = found->second;
    const bool is_makers = is_secret(rest, loaded.key);
    const std::uint64_t revision = parse_count(rest).value_or(0);
    if (is_makers || id == loaded.shared_id(revision)) {
      loaded.last_use = Clock::now();
      return {loaded, is_makers ? std::nullopt : std::optional(revision)};
    }
  }
  throw http::Refusal(http::faults::no_process, "no process has the id '{:.100}'; load it again",
                      without_keys(id));
}

void Registry::remove(const Loaded& loaded) {
  const std::lock_guard lock(mutex_);
  loaded.handle->is_unloaded = true;
  handles_.erase(loaded.name);
  spdlog::info("unloaded {}", loaded.name);
}

std::vector<Loaded> Registry::all() {
  const std::lock_guard lock(mutex_);
  std::vector<Loaded> list;
  for (const auto& [name, loaded] : handles_) list.push_back(loaded);
  return list;
}

}  // namespace feynjit::server
