#include "jit/cache.h"

#include <atomic>
#include <csignal>
#include <fstream>
#include <set>
#include <thread>

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jit/shared_library.h"
#include "jit/shared_objects.h"
#include "tests/support/testing.h"

namespace feynjit::jit {
namespace {

namespace fs = std::filesystem;
using testing::ScopedVariable;
using testing::TemporaryFolder;

constexpr uid_t nobody = 65534;

/// Another program, whose exit status is 0 if `action` returns true.
pid_t start(const std::function<bool()>& action) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child > 0) return child;
  try {
    _exit(action() ? 0 : 1);
  } catch (...) {
    _exit(2);
  }
}

int wait_for(pid_t child) {
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

/// Unlike a file's permissions, this holds for root too.
bool limit_file_size(rlim_t bytes, void (*when_reached)(int)) {
  const rlimit limit{bytes, bytes};
  return std::signal(SIGXFSZ, when_reached) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &limit) == 0;
}

auto count_files(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

std::string kernel_name(int number) { return digest(std::to_string(number)) + ".cpu"; }

TEST_CASE("each part of a source changes the key") {
  const std::set<std::string> keys = {cache_key({"a"}, {}),
                                      cache_key({"b"}, {}),
                                      cache_key({"a", {{"h", "x"}}}, {}),
                                      cache_key({"a", {{"h", "y"}}}, {}),
                                      cache_key({"a", {{"g", "x"}}}, {}),
                                      cache_key({"a", {{"hx", ""}}}, {}),
                                      cache_key({"a", {}, {"x"}}, {}),
                                      cache_key({"a"}, {"x"}),
                                      cache_key({"a"}, {"x", ""})};
  CHECK(keys.size() == 9);
  CHECK(keys.contains(cache_key({"a"}, {"x"})));
}

TEST_CASE("the cache's folder follows the environment") {
  const ScopedVariable home("HOME", "/home/someone");
  const ScopedVariable own("FEYNJIT_CACHE_DIR", std::nullopt);
  const ScopedVariable relative("XDG_CACHE_HOME", "relative");
  CHECK(Cache::default_folder() == "/home/someone/.cache/feynjit");
  const ScopedVariable caches("XDG_CACHE_HOME", "/caches");
  CHECK(Cache::default_folder() == "/caches/feynjit");
  const ScopedVariable chosen("FEYNJIT_CACHE_DIR", "/chosen");
  CHECK(Cache::default_folder() == "/chosen");
}

TEST_CASE("an entry is built once, and again if it cannot be trusted") {
  const TemporaryFolder folder;
  const Cache cache(folder.path() / "a" / "b");
  const fs::path entry = cache.folder() / "key";
  const std::string content("one\ntwo\0three", 13);
  int builds = 0;
  const auto fetch = [&] {
    return cache.find_or_build("key", [&] {
      ++builds;
      return std::string(content);
    });
  };
  const mode_t mask = umask(0);
  CHECK(fetch() == content);
  umask(mask);
  CHECK(fetch() == content);
  REQUIRE(builds == 1);

  SUBCASE("empty") { fs::resize_file(entry, 0); }
  SUBCASE("truncated") { fs::resize_file(entry, fs::file_size(entry) - 1); }
  SUBCASE("one byte changed") { std::fstream(entry).seekp(-3, std::ios::end).put('?'); }
  SUBCASE("writable by others") { fs::permissions(entry, fs::perms::others_write, fs::perm_options::add); }
  SUBCASE("zeros, as after a power cut") {
    const auto size = fs::file_size(entry);
    fs::resize_file(entry, 0);
    fs::resize_file(entry, size);
  }
  SUBCASE("larger than memory") { fs::resize_file(entry, std::uintmax_t{1} << 40U); }
  SUBCASE("a pipe") { REQUIRE((fs::remove(entry) && mkfifo(entry.c_str(), S_IRWXU) == 0)); }
  SUBCASE("a link") {
    fs::rename(entry, folder.path() / "elsewhere");
    fs::create_symlink(folder.path() / "elsewhere", entry);
  }
  SUBCASE("another user's") {
    if (chown(entry.c_str(), nobody, nobody) != 0) return testing::skip("only root can give a file away");
  }
  SUBCASE("another key's") {
    cache.store("other", "other content");
    fs::rename(cache.folder() / "other", entry);
  }
  CHECK(fetch() == content);
  CHECK(fetch() == content);
  CHECK(builds == 2);
}

TEST_CASE("a folder that others can write to is neither read nor written") {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  cache.store("old", "content");
  REQUIRE(cache.find("old").has_value());
  SUBCASE("group") { fs::permissions(folder.path(), fs::perms::group_write, fs::perm_options::add); }
  SUBCASE("anyone") { fs::permissions(folder.path(), fs::perms::others_write, fs::perm_options::add); }
  SUBCASE("anyone, as /tmp") { fs::permissions(folder.path(), fs::perms::all | fs::perms::sticky_bit); }
  SUBCASE("its owner") {
    if (chown(folder.path().c_str(), nobody, nobody) != 0)
      return testing::skip("only root can give a file away");
  }
  CHECK(!cache.find("old").has_value());
  cache.store("new", "content");
  CHECK(!fs::exists(folder.path() / "new"));
}

TEST_CASE("a folder that cannot be made does not stop the job") {
  const TemporaryFolder folder;
  for (const fs::path& path : {folder.write("file", "") / "cache", fs::path()}) {
    CHECK(Cache(path).find_or_build("key", [] { return "content"; }) == "content");
    CHECK(!Cache(path).find("key").has_value());
  }
}

TEST_CASE("a full disk stops no job, spoils no entry, and leaves nothing behind") {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  const std::string large(2 << 20, 'x');
  cache.store("old", "content");
  CHECK(wait_for(start([&] {
          if (!limit_file_size(1 << 20, SIG_IGN)) return false;
          cache.store("old", large);
          return cache.find_or_build("new", [&] { return std::string(large); }) == large;
        })) == 0);
  CHECK(cache.find("old") == "content");
  CHECK(count_files(folder.path()) == 1);
}

TEST_CASE("a read-only cache is read, and stops no job") {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  cache.store("old", "content");
  // As an administrator would provide it. Root could write to it all the same, so the reader is not root.
  REQUIRE(chmod((folder.path() / "old").c_str(), 0444) == 0);
  REQUIRE(chmod(folder.path().c_str(), 0555) == 0);
  CHECK(wait_for(start([&] {
          return (geteuid() != 0 || setuid(nobody) == 0) && cache.find("old") == "content" &&
                 cache.find_or_build("new", [] { return "built"; }) == "built";
        })) == 0);
  CHECK(count_files(folder.path()) == 1);
  fs::permissions(folder.path(), fs::perms::owner_all);
}

TEST_CASE("a kill in the middle of a write leaves the old entry") {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  cache.store("key", "old");
  const int status = wait_for(start([&] {
    if (limit_file_size(1 << 20, [](int) { kill(getpid(), SIGKILL); }))
      cache.store("key", std::string(2 << 20, 'x'));
    return false;
  }));
  REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
  CHECK(cache.find("key") == "old");
  cache.store("key", "new");
  CHECK(cache.find("key") == "new");
}

TEST_CASE("what a kill leaves on a network's file system is cleared, once nobody can be writing it") {
  const TemporaryFolder folder;
  const auto leave = [&](const std::string& name, std::string_view text, int hours_ago) {
    const fs::path file = folder.write(name, text);
    fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(hours_ago));
    return file;
  };
  leave(kernel_name(1) + ".part-0", "feynjit-cache 1 and so on", 2);
  leave(kernel_name(2) + ".part-0", "", 2);
  const fs::path fresh = leave(kernel_name(3) + ".part-0", "feynjit-cache 1", 0);
  const fs::path foreign = leave(kernel_name(4) + ".part-0", "notes", 2);
  CHECK(Cache(folder.path()).clear(false) == 2);
  CHECK(fs::exists(fresh));
  CHECK(fs::exists(foreign));
}

TEST_CASE("the cache drops the kernels used least recently, and nothing else") {
  const TemporaryFolder folder;
  const ScopedVariable limit("FEYNJIT_CACHE_LIMIT", "4K");
  const Cache cache(folder.path());
  const auto kernel = [](const char* word) { return digest(word) + ".cpu"; };
  const std::string tuning = digest("t") + ".tuning", content(1000, 'x');
  const auto foreign = folder.write(kernel("foreign"), std::string(5000, 'y'));
  auto time = fs::file_time_type::clock::now() - std::chrono::hours(9);
  for (const std::string& name : {tuning, kernel("a"), kernel("b"), kernel("c")}) {
    cache.store(name, content);
    fs::last_write_time(folder.path() / name, time += std::chrono::hours(1));
  }
  CHECK(cache.find(kernel("a")).has_value());
  cache.store(kernel("d"), content);
  CHECK_FALSE(cache.find(kernel("b")).has_value());
  CHECK(cache.entries().size() == 4);
  CHECK(cache.clear(false) == 3);
  CHECK(cache.find(tuning).has_value());
  CHECK(cache.clear(true) == 1);
  CHECK(fs::exists(foreign));
}

TEST_CASE("the limit is a size, and with any other word nothing is stored") {
  const auto limit_of = [](const char* word) {
    const ScopedVariable limit("FEYNJIT_CACHE_LIMIT", word);
    return Cache::limit();
  };
  CHECK(limit_of("0") == 0);
  CHECK(limit_of("1e3B") == 1000);
  CHECK(limit_of("1.5K") == 1536);
  CHECK(limit_of("2GiB") == std::uintmax_t{2} << 30U);
  const TemporaryFolder folder;
  for (const char* word : {"plenty", "M", "-1K", "500MB", "1e30"}) {
    const ScopedVariable limit("FEYNJIT_CACHE_LIMIT", word);
    testing::expect_user_error([&] { Cache(folder.path()).store("key", "content"); }, "is not a size");
  }
  CHECK(count_files(folder.path()) == 0);
}

TEST_CASE("16 programs make, fill, trim and clear one cache at once") {
  const TemporaryFolder folder;
  const Cache cache(folder.path() / "not" / "yet");
  const ScopedVariable limit("FEYNJIT_CACHE_LIMIT", "200K");
  const auto content = [](int number) {
    return std::string(30'000 + number, static_cast<char>('a' + number));
  };
  std::vector<pid_t> programs;
  for (int program = 0; program < 16; ++program) {
    programs.push_back(start([&] {
      for (int round = 0; round < 50; ++round) {
        const int number = (program + round) % 12;
        if (cache.find_or_build(kernel_name(number), [&] { return content(number); }) != content(number))
          return false;
        if (round == program) std::ignore = cache.clear(true);
      }
      return true;
    }));
  }
  for (const pid_t program : programs) CHECK(wait_for(program) == 0);
  cache.store(kernel_name(0), content(0));
  const std::vector<CacheEntry> entries = cache.entries();
  CHECK(std::ssize(entries) == count_files(cache.folder()));
  CHECK((!entries.empty() && entries.size() <= 6));
  for (const CacheEntry& entry : entries) CHECK(cache.find(entry.name).has_value());
}

TEST_CASE("readers always find a whole entry while others replace it") {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  const std::string content(100'000, 'x');
  cache.store("key", content);
  std::atomic<int> misses = 0;
  std::vector<std::jthread> threads(16);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 10; ++round) {
        cache.store("key", content);
        if (cache.find("key") != content) ++misses;
      }
    });
  }
  threads.clear();
  CHECK(misses == 0);
  CHECK(count_files(folder.path()) == 1);
}

TEST_CASE("a shared object is built once while it is held") {
  SharedObjects<int> objects;
  std::atomic<int> builds = 0;
  const auto build = [&] {
    std::this_thread::yield();
    return std::make_shared<int>(++builds);
  };
  std::vector<std::shared_ptr<int>> held(8);
  std::vector<std::jthread> threads;
  threads.reserve(held.size());
  for (auto& object : held) threads.emplace_back([&] { object = objects.find_or_build("key", build); });
  threads.clear();
  for (const auto& object : held) CHECK(*object == 1);
  held.clear();
  CHECK(*objects.find_or_build("key", build) == 2);
}

TEST_CASE("a missing library or function is named") {
  testing::expect_system_error([] { SharedLibrary({"libfeynjit_absent.so"}, "it is needed"); },
                               "it is needed (libfeynjit_absent.so");
  void (*function)() = nullptr;
  testing::expect_system_error([&] { SharedLibrary({"libm.so.6"}, "").bind(function, "absent"); },
                               "lacks absent");
}

}  // namespace
}  // namespace feynjit::jit
