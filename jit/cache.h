// The on-disk cache of compiled code, plans and tunings. Any number of threads and programs may share one
// folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jit/source.h"

namespace feynjit::jit {

/// 32 hexadecimal digits. Stored files depend on it, so it must never change.
std::string digest(std::string_view bytes);

/// 32 hexadecimal digits that stand for the source, its headers and flags, and all else that decides the
/// result: the compiler's version, the target.
std::string cache_key(const Source& source, std::initializer_list<std::string_view> settings);

struct CacheEntry {
  std::string name;
  std::uintmax_t bytes = 0;
  std::filesystem::file_time_type last_use;
  bool is_tuning = false, is_plan = false;
};

/// The other programs of one job, which need not see the same folder.
class CachePeers {
 public:
  virtual ~CachePeers() = default;

  /// The same answer for all.
  virtual std::optional<std::string> find(const std::string& key) = 0;
  /// One of those that ask for a key calls `build`, and all get its result.
  virtual std::string build_once(const std::string& key, const std::function<std::string()>& build) = 0;
};

/// No fault of the disk is an error: a bad entry counts as absent, and a failed write gives a warning.
/// A folder or an entry that another user could have written is never read.
class Cache {
 public:
  /// $FEYNJIT_CACHE_DIR, else $XDG_CACHE_HOME/feynjit, else ~/.cache/feynjit; empty if none of them is set.
  static std::filesystem::path default_folder();

  /// Bytes that kernels and plans may take: $FEYNJIT_CACHE_LIMIT, else 1 GiB. Throws UserError if that is no
  /// size.
  static std::uintmax_t limit();

  /// For every Cache of this program. No other thread may be using one.
  static void set_peers(CachePeers* peers);

  /// The folder is made on the first write. With an empty path, nothing is kept.
  explicit Cache(std::filesystem::path folder = default_folder()) : folder_(std::move(folder)) {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// `key` is a file's name: a `cache_key`, with an extension that tells the kind of entry.
  [[nodiscard]] std::optional<std::string> find(const std::string& key) const;
  /// As `find`, but it never asks the peers.
  [[nodiscard]] std::optional<std::string> read(const std::string& key) const;

  /// Replaces the entry in one step, so that readers need no lock. Near the limit, it drops the kernels
  /// and plans that were used least recently. If the limit is no size, it throws UserError and stores
  /// nothing.
  void store(const std::string& key, std::string_view content) const;

  /// As `store`, for what a program does well without. A failure draws no warning, and what would take over a
  /// quarter of the limit is left out.
  void offer(const std::string& key, std::string_view content) const;

  /// Throws SystemError unless a small entry could be stored now.
  void require_writable() const;

  std::string find_or_build(const std::string& key, const std::function<std::string()>& build) const;

  /// The files that both their name and their first line show to be ours, the least recently used first.
  [[nodiscard]] std::vector<CacheEntry> entries() const;

  /// Returns the number of entries removed. Throws SystemError if one could not be.
  [[nodiscard]] std::size_t clear(bool tunings_too) const;

 private:
  /// Throws std::runtime_error if it can't.
  void write(const std::string& key, std::string_view content) const;
  void keep_under_limit(std::uintmax_t most, std::size_t added_bytes) const;

  std::filesystem::path folder_;
};

}  // namespace feynjit::jit
