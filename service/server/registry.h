// The handles by their ids.
#pragma once

#include "service/server/handle.h"

namespace feynjit::server {

struct Loaded {
  std::string id;  ///< random, so that one from before a restart finds nothing
  std::shared_ptr<Handle> handle;
  bool is_permanent = false;
  std::chrono::steady_clock::time_point last_use;
};

class Registry {
 public:
  explicit Registry(std::size_t most) : most_(most) {}

  /// If it is full, the handle that has been idle longest goes. Throws a Refusal if all were used of late.
  Loaded add(std::shared_ptr<Handle> handle, bool is_permanent);
  /// Throws a Refusal if there is none.
  Loaded find(std::string_view id);
  /// For its memory. False if all were used of late.
  bool drop_idle();
  void remove(const Loaded& loaded);
  std::vector<Loaded> all();

  std::chrono::seconds time_to_be_idle{60};

 private:
  /// Under the lock. It has no handle if there is none.
  Loaded take_idle();

  std::size_t most_;
  std::mutex mutex_;
  std::map<std::string, Loaded, std::less<>> handles_;
};

}  // namespace feynjit::server
