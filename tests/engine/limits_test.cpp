// Cases at the edge of what the engine assumes.
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "service/engine/machine.h"
#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

TEST_CASE("the colour basis includes the flows that vanish") {
  Process process = load("generate u{R} d > u d QCD=0", interpreted);
  CHECK(process.summary(0).colour_flows == 2);
  CHECK(process.numbering(0).flows.size() == 2);
}

TEST_CASE("decays with equally many diagrams are told apart") {
  const std::string first = ", z > e+ e- mu+ mu- / z h", second = ", z > e+ e- mu+ mu- / a h";
  CHECK(load("generate e+ e- > h z" + first + second, interpreted).subprocesses().size() == 2);
  CHECK(load("generate e+ e- > h z" + first + first, interpreted).subprocesses().size() == 1);
}

TEST_CASE("the states of a decaying fermion with a negative mass are complete") {
  if (!has_published_models()) return;
  const std::string model = "import model MSSM_SLHA2\ngenerate ";
  Process production = load(model + "e+ e- > n3 n1", interpreted),
          decay = load(model + "n3 > z n1", interpreted);
  const double mass = production.parameters().mass(production.subprocesses()[0].outgoing[0]);
  REQUIRE(mass < 0);
  const Values made = random_sample(production, 1).momenta, at_rest = random_sample(decay, 1).momenta;
  Sample event{20, {made.begin(), made.begin() + 8}, {0.118}};
  const double* parent = &made[8];
  for (const double* p : {&at_rest[4], &at_rest[8]}) {
    const double energy = (parent[0] * p[0] + parent[1] * p[1] + parent[2] * p[2] + parent[3] * p[3]) / -mass;
    event.momenta.push_back(energy);
    for (int k = 1; k < 4; ++k)
      event.momenta.push_back(p[k] + parent[k] * (p[0] + energy) / (parent[0] - mass));
  }
  event.momenta.insert(event.momenta.end(), made.begin() + 12, made.end());
  Process plain = load(model + "e+ e- > n3 n1, n3 > z n1", interpreted);
  Process projected = load(model + "e+ e- > n3{L,R} n1, n3 > z n1", interpreted);
  CHECK(distance(evaluate(projected, event), evaluate(plain, event)) < 1e-10);
}

TEST_CASE("a limit on memory is found in any control group above the program's") {
  const TemporaryFolder root;
  CHECK(control_group_limit(root.path()) == UINT64_MAX);
  root.write("proc/self/cgroup", "0::/slurm/job/step\n");
  root.write("sys/fs/cgroup/slurm/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/slurm/job/memory.max", "3000\n");
  root.write("sys/fs/cgroup/slurm/memory.max", "4000\n");
  root.write("sys/fs/cgroup/slurm/other/memory.max", "10\n");
  CHECK(control_group_limit(root.path()) == 3000);

  root.write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/hidden/by/a/container\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000\n");
  root.write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "10\n");
  CHECK(control_group_limit(root.path()) == 2000);
}

TEST_CASE("more threads than the memory holds are refused") {
#ifdef FEYNJIT_SANITIZE
  skip("a sanitizer needs all of the address space");
#else
  constexpr int threads = 2000;
  Process process = load("generate g g > t t~ g g g", {.threads = threads});
  process.compile(0);
  const Values momenta(16 * threads * 28);
  Values values(16 * threads);
  rlimit before{};
  std::size_t pages = 0;
  REQUIRE(getrlimit(RLIMIT_AS, &before) == 0);
  std::ifstream("/proc/self/statm") >> pages;
  REQUIRE(pages > 0);
  const rlimit capped{pages * sysconf(_SC_PAGESIZE) + (64 << 20), before.rlim_max};
  REQUIRE(setrlimit(RLIMIT_AS, &capped) == 0);
  expect_user_error([&] { process.evaluate(0, {values.size(), momenta.data()}, {values.data()}); },
                    "take at most");
  REQUIRE(setrlimit(RLIMIT_AS, &before) == 0);
#endif
}

}  // namespace
}  // namespace feynjit::testing
