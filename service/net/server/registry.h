// The handles by their ids. A handle's name and its secret key make the id of its maker. Its name and a
// revision make a shared id, which can change nothing and holds until the handle changes.
#pragma once

#include "service/net/server/handle.h"

namespace feynjit::server {

struct Loaded {
  [[nodiscard]] std::string makers_id() const { return name + key; }
  [[nodiscard]] std::string shared_id(std::uint64_t revision) const;

  std::string name, key;  ///< random, so that an id from before a restart finds nothing
  std::shared_ptr<Handle> handle;
  bool is_permanent = false;
  std::chrono::steady_clock::time_point last_use;
};

struct Found : Loaded {
  std::optional<std::uint64_t> shared_revision;  ///< none if the id was the maker's
};

/// For the log: whatever could be an id is cut down to the handle's name.
std::string without_keys(std::string_view text);

class Registry {
 public:
  explicit Registry(std::size_t most) : most_(most) {}

  /// If it is full, the handle that has been idle longest goes. Throws a Refusal if all were used of late.
  Loaded add(std::shared_ptr<Handle> handle, bool is_permanent);
  /// Throws a Refusal if there is none.
  Found find(std::string_view id);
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
  std::map<std::string, Loaded, std::less<>> handles_;  // by name
};

}  // namespace feynjit::server
