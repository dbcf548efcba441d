// What the library must not do to its host.
#include <atomic>
#include <cfenv>
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

#include "tests/hosts/capi/library.h"

using namespace feynjit;
using namespace feynjit::testing;

namespace {

std::atomic<long> allocations = 0;
constexpr const char* card_with_a_warning = "generate g g > g g\ngenerate g g > t t~\n";

long running_threads() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

/// The bytes that an action writes to standard output and standard error.
template <class Action>
long printed_by(const Action& action) {
  std::FILE* capture = std::tmpfile();
  const std::array saved = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
  static_cast<void>(std::fflush(nullptr));
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(fileno(capture), stream);
  action();
  static_cast<void>(std::fflush(nullptr));
  dup2(saved[0], STDOUT_FILENO);
  dup2(saved[1], STDERR_FILENO);
  for (const int copy : saved) close(copy);
  const long bytes = lseek(fileno(capture), 0, SEEK_END);
  static_cast<void>(std::fclose(capture));
  return bytes;
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

TEST_CASE("a call for one event allocates nothing") {
  for (const char* unroll : {"on", "off"}) {
    const TemporaryFolder folder;
    const Process process =
        Process::from_file(folder.write("card.dat", "generate g g > t t~"), {{"unroll", unroll}});
    const Subprocess subprocess = process.subprocess();
    const Batch batch = subprocess.random_events(1);
    const long at_first = allocations;
    const double value = subprocess(batch.momenta, 0.1);
    const long compiled = allocations;
    const double again = subprocess(batch.momenta, 0.1);
    // Fortran's call for one event makes this one too.
    std::int32_t only = -1;
    check(fj_find_subprocess(process.handle(), nullptr, &only));
    CHECK(allocations == compiled);
    CHECK(compiled > at_first);
    CHECK(again == value);
  }
}

TEST_CASE("nothing is printed; warnings go to the sink and to the thread") {
  fj_take_warnings();
  CHECK(printed_by([] { static_cast<void>(std::fputs("x", stderr)); }) == 1);
  CHECK(printed_by([] {
          const Process process(card_with_a_warning);
          fj_compile(process.handle(), FJ_ALL, FJ_DETAIL_VALUE);
          fj_compile(process.handle(), 5, FJ_DETAIL_VALUE);
        }) == 0);
  CHECK(std::string_view(fj_take_warnings()).starts_with("process:2: 'generate' discards"));
  CHECK(std::string_view(fj_take_warnings()).empty());

  Log log(FJ_LOG_WARNING);
  check(fj_compile(Process(card_with_a_warning).handle(), 0, FJ_DETAIL_VALUE));
  CHECK(log.count("discards") == 1);
  CHECK(log.lines.size() == 1);
}

TEST_CASE("the warnings of the library's own threads reach the caller") {
  const std::array<std::string, 4> lines = {"g g > t t~", "g g > b b~", "g g > u u~", "g g > g g"};
  std::string card;
  for (const std::string& line : lines) card += (card.empty() ? "generate " : "add process ") + line + '\n';
  const Process process(
      card, {{"backend", "interpreter"}, {"threads", "4"}, {"unroll", "off"}, {"freeze-parameters", "on"}});
  check(fj_compile(process.handle(), FJ_ALL, FJ_DETAIL_VALUE));
  const std::string warnings = fj_take_warnings();
  for (const std::string& line : lines) CHECK(warnings.find("no effect on '" + line) != std::string::npos);
}

TEST_CASE("a sink that calls the library gets an error, not a deadlock") {
  static fj_status inner = FJ_OK;
  const Process process("g g > t t~");
  const auto sink = [](std::int32_t, const char*, void* handle) {
    inner = fj_close(static_cast<fj_process*>(handle));
  };
  check(fj_set_log_sink(sink, FJ_LOG_DEBUG, process.handle()));
  CHECK(fj_compile(process.handle(), 0, FJ_DETAIL_VALUE) == FJ_OK);
  check(fj_set_log_sink(nullptr, 0, nullptr));
  CHECK(inner == FJ_USER_ERROR);
}

TEST_CASE("traps, flags and rounding stay the host's, and change no bit; no thread is started") {
  const TemporaryFolder empty;
  const ScopedVariable cache("FEYNJIT_CACHE_DIR", empty.path().string());
  const auto job = [] {
    Process process("u u~ > z z", {{"allow-off-shell", "on"}});
    process.set_parameters({{"MZ", 90}});
    Batch batch = process.subprocess().random_events(3);
    std::fill_n(batch.momenta.begin(), 4, Momentum{});
    const std::vector<double> values = process.subprocess()(batch);
    return std::pair(values[2], running_threads());
  };
  constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  const long threads = running_threads();
  std::fesetround(FE_UPWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(traps);
  const auto [value, threads_during] = job();
  const int flags = std::fetestexcept(FE_ALL_EXCEPT), rounding = std::fegetround(),
            traps_after = fegetexcept();
  std::fesetenv(FE_DFL_ENV);
  CHECK(flags == 0);
  CHECK(rounding == FE_UPWARD);
  CHECK(traps_after == traps);
  CHECK(value == job().first);
  CHECK(threads_during == threads);
}
