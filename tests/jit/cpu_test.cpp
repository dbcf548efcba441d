#include "jit/cpu/cpu.h"

#include <cmath>
#include <cstring>
#include <future>
#include <set>

#include <elf.h>
#include <malloc.h>

#include <fmt/core.h>

#include "tests/support/testing.h"

namespace feynjit::jit {
namespace {

struct EmptyCache {
  testing::TemporaryFolder folder;
  testing::ScopedVariable variable{"FEYNJIT_CACHE_DIR", folder.path()};

  [[nodiscard]] auto entries() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }
};

Source multiply_add(const CpuTarget& target) {
  return {
      .text = R"(#include "runtime/real.h"
                     extern "C" void run(const Real* x, Real* y) { *y = *x * *x + *y; })",
      .headers = {{"runtime/real.h", "using Real [[gnu::vector_size(BYTES), gnu::aligned(8)]] = double;"}},
      .flags = {fmt::format("-DBYTES={}", target.vector_bytes)}};
}

Source constant(int value) { return {fmt::format("extern \"C\" int value() {{ return {}; }}", value)}; }

int value_of(const Source& source) { return load_on_cpu(source, cpu_target())->function<int()>("value")(); }

TEST_CASE_FIXTURE(EmptyCache, "every target compiles, and runs where it can") {
  for (const std::string name : {"host", "sse4", "avx2", "avx512", "neon", "znver4", "neoverse-v2"}) {
    CAPTURE(name);
    const CpuTarget target = cpu_target(name);
    Elf64_Ehdr header{};
    std::memcpy(&header, compile_for_cpu(multiply_add(target), target).data(), sizeof header);
    CHECK(header.e_machine == (target.triple.starts_with("x86") ? EM_X86_64 : EM_AARCH64));
    if (!target.runs_here) {
      testing::expect_user_error([&] { load_on_cpu(multiply_add(target), target); },
                                 "does not run on this CPU");
      continue;
    }
    // The square's last bit survives only in a fused multiply-add.
    const std::vector<double> x(8, 1 + 0x1p-30);
    std::vector<double> y(8, -1);
    load_on_cpu(multiply_add(target), target)
        ->function<void(const double*, double*)>("run")(x.data(), y.data());
    const double expected = target.has_fma ? 0x1p-29 + 0x1p-60 : 0x1p-29;
    for (int lane = 0; lane < 8; ++lane) CHECK(y[lane] == (lane < target.vector_bytes / 8 ? expected : -1));
  }
}

TEST_CASE_FIXTURE(EmptyCache, "a flag or a pragma keeps products unfused") {
  const CpuTarget target = cpu_target();
  Source source = multiply_add(target);
  SUBCASE("flag") { source.flags.emplace_back("-ffp-contract=off"); }
  SUBCASE("pragma") { source.text.insert(0, "#pragma clang fp contract(off)\n"); }
  const std::vector<double> x(8, 1 + 0x1p-30);
  std::vector<double> y(8, -1);
  load_on_cpu(source, target)->function<void(const double*, double*)>("run")(x.data(), y.data());
  CHECK(y[0] == 0x1p-29);
}

TEST_CASE("targets tell their width, and unknown ones are refused") {
  CHECK(cpu_target().runs_here);
  CHECK(cpu_target("sse4").vector_bytes == 16);
  CHECK(cpu_target("avx2").vector_bytes == 32);
  CHECK(cpu_target("skylake-avx512").vector_bytes == 64);
  CHECK(cpu_target("neon").runs_here != cpu_target("sse4").runs_here);
  testing::expect_user_error([] { cpu_target("avx3"); }, "unknown CPU architecture 'avx3'");
  testing::expect_user_error([] { cpu_target("i386"); }, "unknown CPU architecture");
}

TEST_CASE_FIXTURE(EmptyCache, "AVX-512 code uses the whole register") {
  const CpuTarget target = cpu_target("icelake-server");
  // vmovupd (%rdi), %zmm0
  CHECK(compile_for_cpu(multiply_add(target), target).find("\x62\xf1\xfd\x48\x10\x07") != std::string::npos);
}

TEST_CASE_FIXTURE(EmptyCache, "kernels may use tables, memset, memcpy and libm") {
  const auto module = load_on_cpu({R"(
      static const double table[] = {0.5, 1.5, 2.5};
      extern "C" double run(char* bytes, unsigned long count, int index) {
        __builtin_memset(bytes, 'x', count);
        __builtin_memcpy(bytes + count, bytes, count);
        return __builtin_log(table[index]);
      })"},
                                  cpu_target());
  std::string bytes(5, '-');
  CHECK(module->function<double(char*, std::size_t, int)>("run")(bytes.data(), 2, 1) == std::log(1.5));
  CHECK(bytes == "xxxx-");
  testing::expect_system_error([&] { std::ignore = module->address("absent"); }, "absent");
}

TEST_CASE_FIXTURE(EmptyCache, "a loop whose body is thousands of statements long keeps its meaning") {
  constexpr int length = 3000;
  std::string text =
      "extern \"C\" double run(const double* x, int rounds) { double sum = 0; while (rounds--) {";
  for (int index = 0; index < length; ++index) text += fmt::format("sum += {0} * x[{0}];\n", index);
  const auto module = load_on_cpu({text + "} return sum; }"}, cpu_target());
  const std::vector<double> ones(length, 1);
  CHECK(module->function<double(const double*, int)>("run")(ones.data(), 2) == length * (length - 1));
}

TEST_CASE_FIXTURE(EmptyCache, "a faulty source gives the compiler's words, and no entry") {
  testing::expect_system_error([] { value_of({"\nint f() { return oops; }"}); },
                               "kernel.cpp:2:18: error: use of undeclared identifier 'oops'");
  testing::expect_system_error([] { value_of({"#include <cmath>"}); }, "'cmath' file not found");
  testing::expect_system_error([] { value_of({.flags = {"-fno-such-flag"}}); }, "-fno-such-flag");
  testing::expect_system_error([] { value_of({"void f() { asm(\"nonsense\"); }"}); }, "nonsense");
  CHECK(entries() == 0);
  testing::expect_system_error(
      [] { value_of({"extern \"C\" { int nowhere(); int value() { return nowhere(); } }"}); }, "nowhere");
}

TEST_CASE_FIXTURE(EmptyCache, "threads compile side by side, and share equal sources") {
  std::vector<std::future<std::shared_ptr<const CpuModule>>> jobs(8);
  for (int job = 0; job < 8; ++job) {
    jobs[job] =
        std::async(std::launch::async, [job] { return load_on_cpu(constant(job % 4), cpu_target()); });
  }
  for (int job = 0; job < 4; ++job) {
    const auto module = jobs[job].get();
    CHECK(module == jobs[job + 4].get());
    CHECK(module->function<int()>("value")() == job);
  }
  CHECK(entries() == 4);
}

TEST_CASE_FIXTURE(EmptyCache, "a second load reads the cache, and mends it") {
  CHECK(value_of(constant(7)) == 7);
  const std::filesystem::path entry = std::filesystem::directory_iterator(folder.path())->path();
  // A new entry would be another file.
  const std::filesystem::path link = folder.path() / "link";
  std::filesystem::create_hard_link(entry, link);
  CHECK(value_of(constant(7)) == 7);
  CHECK(std::filesystem::equivalent(entry, link));

  const auto size = std::filesystem::file_size(entry);
  std::filesystem::resize_file(entry, size / 2);
  CHECK(value_of(constant(7)) == 7);
  CHECK(std::filesystem::file_size(entry) == size);
}

TEST_CASE_FIXTURE(EmptyCache, "machines with different CPUs share a folder, and never each other's code") {
  const CpuTarget wide = cpu_target("skylake-avx512");
  CpuTarget virtual_machine = wide;  // the same name, with features hidden
  virtual_machine.features = "-avx512f";
  const std::vector<CpuTarget> targets = {wide, virtual_machine, cpu_target("sse4"), cpu_target("neon")};
  const auto compile_for_all = [&] {
    std::set<std::string> objects;
    for (const CpuTarget& target : targets) objects.insert(compile_for_cpu(multiply_add(wide), target));
    return objects;
  };
  const std::set<std::string> fresh = compile_for_all();
  CHECK(fresh.size() == 4);
  CHECK(compile_for_all() == fresh);
  CHECK(entries() == 4);
}

TEST_CASE_FIXTURE(EmptyCache, "compiling and loading keep no memory") {
  const auto heap_after = [](int first, int last) {
    for (int value = first; value < last; ++value) REQUIRE(value_of(constant(value)) == value);
    return mallinfo2().uordblks;
  };
  const std::size_t before = heap_after(0, 5);
  // A compiler that is not freed holds more than this after a single source.
  CHECK(heap_after(5, 25) < before + 200'000);
}

}  // namespace
}  // namespace feynjit::jit
