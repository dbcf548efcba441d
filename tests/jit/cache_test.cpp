#include "jit/cache.h"

#include <atomic>
#include <csignal>
#include <fstream>
#include <set>
#include <thread>

#include <sys/resource.h>
#include <sys/stat.h>

#include "jit/shared_library.h"
#include "jit/shared_objects.h"
#include "tests/support/testing.h"

namespace feynjit::jit {
namespace {

namespace fs = std::filesystem;
using testing::ScopedVariable;
using testing::TemporaryFolder;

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

TEST_CASE("a write that fails half way leaves nothing behind") {
  const TemporaryFolder folder;
  rlimit limit{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &limit) == 0);
  const rlimit small{.rlim_cur = 1 << 20, .rlim_max = limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  REQUIRE(setrlimit(RLIMIT_FSIZE, &small) == 0);
  Cache(folder.path()).store("key", std::string(2 << 20, 'x'));
  REQUIRE(setrlimit(RLIMIT_FSIZE, &limit) == 0);
  std::ignore = std::signal(SIGXFSZ, handler);
  CHECK(fs::is_empty(folder.path()));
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
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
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
