#include "jit/cache.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <spdlog/spdlog.h>

#include "ir/support/environment.h"
#include "ir/support/pending_file.h"
#include "ir/support/text.h"

namespace feynjit::jit {
namespace {

namespace fs = std::filesystem;

constexpr off_t largest_entry = off_t{1} << 30U;
constexpr const char* shared_folder = "other users can write to it (chmod go-w mends that)";

CachePeers* current_peers = nullptr;

/// An entry is this line, then the content. The line holds the format's version.
std::string first_line(const std::string& key, std::string_view content) {
  return fmt::format("feynjit-cache 1 {} {}\n", key, digest(content));
}

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

/// Checks are made on the open file and not on its path, which could change between check and use.
class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {
    if (descriptor < 0) throw_errno();
  }
  ~OpenFile() { close(descriptor_); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }

  /// Root is trusted, so that an administrator or a container image can provide a filled cache.
  [[nodiscard]] bool others_can_write() const {
    const struct stat about = status();
    return (about.st_uid != geteuid() && about.st_uid != 0) || (about.st_mode & (S_IWGRP | S_IWOTH)) != 0;
  }

  /// Empty for what cannot be an entry, such as a pipe, or a file whose size was damaged.
  [[nodiscard]] std::string read_all() const {
    const struct stat about = status();
    std::string bytes(S_ISREG(about.st_mode) && about.st_size <= largest_entry ? about.st_size : 0, '\0');
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor_, &bytes[done], bytes.size() - done));
      if (count < 0) throw_errno();
      if (count == 0) bytes.resize(done);
      done += count;
    }
    return bytes;
  }

 private:
  [[nodiscard]] struct stat status() const {
    struct stat about{};
    if (fstat(descriptor_, &about) != 0) throw_errno();
    return about;
  }

  int descriptor_;
};

OpenFile open_folder(const fs::path& folder) {
  return OpenFile(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// Private whatever the umask, as the XDG specification asks. A failure shows when the folder is opened.
void make_private_folders(const fs::path& folder) {
  fs::path prefix;
  for (const fs::path& part : folder) {
    prefix /= part;
    mkdir(prefix.c_str(), S_IRWXU);
  }
}

/// A job may compile hundreds of kernels, and the cause is the same for all.
void warn_once(const fs::path& folder, std::string_view cause) {
  static std::atomic<std::size_t> last_warning;
  const std::size_t warning = fs::hash_value(folder);
  if (last_warning.exchange(warning) == warning) return;
  spdlog::warn("compiled code is not kept in {}: {}; FEYNJIT_CACHE_DIR names another folder", folder.string(),
               cause);
}

/// A write that was cut short may leave its temporary file, which counts as a kernel that is never used.
std::optional<CacheEntry> own_entry(const fs::directory_entry& file) {
  constexpr std::size_t key_size = 32;
  const std::string name = file.path().filename().string(), key = name.substr(0, name.find(".part-"));
  if (key.find_first_not_of("0123456789abcdef") != key_size) return std::nullopt;
  const std::string kind = key.substr(key_size);
  if (kind != ".cpu" && kind != ".cuda" && kind != ".hip" && kind != ".plan" && kind != ".tuning")
    return std::nullopt;

  std::error_code error;  // another program may remove the file at any time
  if (!fs::is_regular_file(file.symlink_status(error))) return std::nullopt;
  constexpr std::string_view mark = "feynjit-cache ";
  std::string start(mark.size(), '\0');
  const auto length =
      std::ifstream(file.path(), std::ios::binary).read(start.data(), std::ssize(start)).gcount();
  CacheEntry entry{name, file.file_size(error), {}, name.ends_with(".tuning"), name.ends_with(".plan")};
  if (!error) entry.last_use = file.last_write_time(error);
  // A kill or a full disk can leave less than the mark.
  const bool is_stump = name != key && entry.bytes == static_cast<std::uintmax_t>(length) &&
                        mark.starts_with(start.substr(0, length));
  if (error || (start != mark && !is_stump)) return std::nullopt;
  const bool is_being_written =
      name != key && entry.last_use > fs::file_time_type::clock::now() - std::chrono::hours(1);
  return is_being_written ? std::nullopt : std::optional(entry);
}

}  // namespace

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string cache_key(const Source& source, std::initializer_list<std::string_view> settings) {
  std::string parts = digest(source.text);
  for (const EmbeddedFile& header : source.headers) parts += 'h' + digest(header.name) + digest(header.text);
  for (const std::string& flag : source.flags) parts += 'o' + digest(flag);
  for (const std::string_view setting : settings) parts += 's' + digest(setting);
  return digest(parts);
}

fs::path Cache::default_folder() {
  if (const auto own = environment_variable("FEYNJIT_CACHE_DIR")) return *own;
  if (const fs::path caches = environment_variable("XDG_CACHE_HOME").value_or(""); caches.is_absolute())
    return caches / "feynjit";
  if (const auto home = environment_variable("HOME")) return fs::path(*home) / ".cache" / "feynjit";
  return {};
}

void Cache::set_peers(CachePeers* peers) { current_peers = peers; }

std::optional<std::string> Cache::find(const std::string& key) const {
  return current_peers != nullptr ? current_peers->find(key) : read(key);
}

std::optional<std::string> Cache::read(const std::string& key) const {
  try {
    const OpenFile folder = open_folder(folder_);
    if (folder.others_can_write()) return std::nullopt;
    const OpenFile entry(
        openat(folder.descriptor(), key.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (entry.others_can_write()) return std::nullopt;

    std::string bytes = entry.read_all();
    const std::size_t start = bytes.find('\n') + 1;
    if (bytes.starts_with(first_line(key, std::string_view(bytes).substr(start)))) {
      futimens(entry.descriptor(), nullptr);  // marks the use; in a read-only cache it may fail
      bytes.erase(0, start);
      return bytes;
    }
    spdlog::info("the cache entry {} is damaged, and is not used", (folder_ / key).string());
  } catch (const std::system_error& error) {
    spdlog::debug("no cache entry {}: {}", key, error.what());
  }
  return std::nullopt;
}

void Cache::write(const std::string& key, std::string_view content) const {
  make_private_folders(folder_);
  if (open_folder(folder_).others_can_write()) throw std::runtime_error(shared_folder);
  PendingFile file(folder_ / key, FileKind::cache_entry);
  file.write(first_line(key, content));
  file.write(content);
  file.commit();
}

void Cache::store(const std::string& key, std::string_view content) const {
  if (folder_.empty()) return;
  const std::uintmax_t most = limit();  // first, so that a bad limit fails a second run too
  try {
    write(key, content);
  } catch (const std::runtime_error& error) {
    return warn_once(folder_, error.what());
  }
  keep_under_limit(most, content.size());
}

void Cache::offer(const std::string& key, std::string_view content) const try {
  const std::uintmax_t most = limit();
  if (folder_.empty() || content.size() > std::min<std::uintmax_t>(most, largest_entry) / 4) return;
  write(key, content);
  keep_under_limit(most, content.size());
} catch (const std::runtime_error& error) {
  spdlog::debug("{} is not kept: {}", key, error.what());
}

void Cache::require_writable() const {
  try {
    if (folder_.empty()) throw std::runtime_error("HOME is not set");
    make_private_folders(folder_);
    if (open_folder(folder_).others_can_write()) throw std::runtime_error(shared_folder);
    PendingFile(folder_ / "probe", FileKind::cache_entry).write("probe");
  } catch (const std::runtime_error& error) {
    throw SystemError("nothing can be stored in the cache '{}': {}; FEYNJIT_CACHE_DIR names another folder",
                      folder_.string(), error.what());
  }
}

std::uintmax_t Cache::limit() {
  const std::string word = environment_variable("FEYNJIT_CACHE_LIMIT").value_or("");
  if (word.empty()) return std::uintmax_t{1} << 30U;
  const std::size_t unit_start = std::min(word.find_first_of("KMGTB"), word.size());
  const std::string unit = word.substr(unit_start);
  double bytes = parse_double(word.substr(0, unit_start)).value_or(-1);
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    const bool matches = unit == prefix || unit == prefix + (prefix.empty() ? "B" : "iB");
    if (matches && bytes >= 0 && bytes < 0x1p63) return static_cast<std::uintmax_t>(bytes);
    bytes *= 1024;
  }
  throw UserError({}, "FEYNJIT_CACHE_LIMIT: '{}' is not a size such as 500M or 2GiB", word);
}

std::vector<CacheEntry> Cache::entries() const {
  std::vector<CacheEntry> found;
  std::error_code error;
  for (fs::directory_iterator file(folder_, error); !error && file != fs::directory_iterator();
       file.increment(error)) {
    if (std::optional<CacheEntry> entry = own_entry(*file)) found.push_back(std::move(*entry));
  }
  std::ranges::sort(found, {}, &CacheEntry::last_use);
  return found;
}

std::size_t Cache::clear(bool tunings_too) const {
  std::size_t removed = 0;
  for (const CacheEntry& entry : entries()) {
    if (entry.is_tuning && !tunings_too) continue;
    std::error_code error;
    removed += fs::remove(folder_ / entry.name, error) ? 1 : 0;
    if (error) throw SystemError("cannot remove '{}': {}", (folder_ / entry.name).string(), error.message());
  }
  return removed;
}

// A program scans the folder at its first write, and then only when it has used up the room that this left.
// Removing needs no lock: a reader has the file open, or finds none and compiles.
void Cache::keep_under_limit(std::uintmax_t most, std::size_t added_bytes) const {
  static std::atomic<std::uintmax_t> added_since_scan = UINTMAX_MAX / 2;
  const std::uintmax_t room = most / 16;
  const auto added = added_since_scan += added_bytes;
  if (added < room / 2) return;
  added_since_scan = 0;
  std::vector<CacheEntry> kernels = entries();
  std::erase_if(kernels, [](const CacheEntry& entry) { return entry.is_tuning; });
  std::uintmax_t bytes = 0;
  for (const CacheEntry& kernel : kernels) bytes += kernel.bytes;
  for (const CacheEntry& kernel : kernels) {
    if (bytes <= most - room) break;
    unlink((folder_ / kernel.name).c_str());
    bytes -= kernel.bytes;
  }
}

std::string Cache::find_or_build(const std::string& key, const std::function<std::string()>& build) const {
  if (std::optional<std::string> found = read(key)) return std::move(*found);
  const auto build_and_store = [&] {
    spdlog::debug("running the compiler for {}", key);
    std::string content = build();
    store(key, content);
    return content;
  };
  if (current_peers == nullptr) return build_and_store();
  std::string content = current_peers->build_once(key, build_and_store);
  if (!read(key)) store(key, content);
  return content;
}

}  // namespace feynjit::jit
