#include "service/server/registry.h"

#include <random>

#include <spdlog/spdlog.h>

#include "service/http/refusal.h"

namespace feynjit::server {
namespace {

using Clock = std::chrono::steady_clock;

std::string new_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace

Loaded Registry::take_idle() {
  const Loaded* oldest = nullptr;
  for (const auto& [id, loaded] : handles_) {
    const bool is_idle = !loaded.is_permanent && loaded.handle.use_count() == 1 &&
                         Clock::now() - loaded.last_use >= time_to_be_idle;
    if (is_idle && (oldest == nullptr || loaded.last_use < oldest->last_use)) oldest = &loaded;
  }
  if (oldest == nullptr) return {};
  Loaded taken = *oldest;
  handles_.erase(taken.id);
  spdlog::info("dropped {}, which was idle", taken.id);
  return taken;
}

bool Registry::drop_idle() {
  std::unique_lock lock(mutex_);
  const Loaded dropped = take_idle();
  lock.unlock();
  return dropped.handle != nullptr;
}

Loaded Registry::add(std::shared_ptr<Handle> handle, bool is_permanent) {
  Loaded added{new_id(), std::move(handle), is_permanent, Clock::now()}, dropped;
  const std::lock_guard lock(mutex_);
  if (handles_.size() >= most_) {
    dropped = take_idle();
    if (!dropped.handle)
      throw http::Refusal(http::faults::busy,
                          "{} processes are loaded and in use, which is --max-processes; unload one", most_);
  }
  handles_[added.id] = added;
  spdlog::info("loaded {} as {}", added.handle->card->lines.front(), added.id);
  return added;
}

Loaded Registry::find(std::string_view id) {
  const std::lock_guard lock(mutex_);
  const auto found = handles_.find(id);
  if (found == handles_.end())
    throw http::Refusal(http::faults::no_process, "no process has the id '{:.100}'; load it again", id);
  found->second.last_use = Clock::now();
  return found->second;
}

void Registry::remove(const Loaded& loaded) {
  const std::lock_guard lock(mutex_);
  loaded.handle->is_unloaded = true;
  handles_.erase(loaded.id);
  spdlog::info("unloaded {}", loaded.id);
}

std::vector<Loaded> Registry::all() {
  const std::lock_guard lock(mutex_);
  std::vector<Loaded> list;
  for (const auto& [id, loaded] : handles_) list.push_back(loaded);
  return list;
}

}  // namespace feynjit::server
