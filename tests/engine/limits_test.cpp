// Cases at the edge of what the engine assumes.
#include <cmath>
#include <fstream>
#include <numeric>

#include <sys/resource.h>
#include <unistd.h>

#include "service/engine/machine.h"
#include "tests/engine/cases.h"
#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

/// The products of a decay at rest, with their directions reversed for a `sign` of -1, in the parent's frame.
void append_products(Values& momenta, const Values& at_rest, const double* parent, double sign = 1) {
  const double mass = at_rest[0];
  for (std::size_t first = 4; first < at_rest.size(); first += 4) {
    const double* p = &at_rest[first];
    const double energy =
        (parent[0] * p[0] + sign * (parent[1] * p[1] + parent[2] * p[2] + parent[3] * p[3])) / mass;
    momenta.push_back(energy);
    for (int k = 1; k < 4; ++k)
      momenta.push_back(sign * p[k] + parent[k] * (p[0] + energy) / (parent[0] + mass));
  }
}

TEST_CASE("a chain with eight quark lines equals its production times its decays") {
  const std::string core = "generate u u~ > t t~ t t~ h", top = "t > w+ b, w+ > u d~",
                    antitop = "t~ > w- b~, w- > d u~";
  Process production = load(core, interpreted);
  const Sample made = random_sample(production, 1, 0, 2000);
  double expected = evaluate(production, made)[0];
  std::vector<Values> decays;
  for (const std::string& text : {top, antitop, top, antitop, std::string("h > b b~")}) {
    Process decay = load("generate " + text, interpreted);
    const Sample at_rest = random_sample(decay, 1);
    const int parent = decay.subprocesses()[0].incoming[0];
    expected *= evaluate(decay, at_rest)[0] /
                std::pow(decay.parameters().mass(parent) * decay.parameters().width(parent), 2);
    decays.push_back(at_rest.momenta);
  }
  // A top's spin drops out of the mean over a decay and its mirror image.
  constexpr int images = 16;
  Sample events{.width = 64, .alpha_s = Values(images, made.alpha_s[0])};
  for (int image = 0; image < images; ++image) {
    events.momenta.insert(events.momenta.end(), made.momenta.begin(), made.momenta.begin() + 8);
    for (std::size_t k = 0; k < decays.size(); ++k)
      append_products(events.momenta, decays[k], &made.momenta[8 + 4 * k], (image >> k & 1) == 0 ? 1 : -1);
  }
  Process chain = load(fmt::format("{}, ({}), ({}), h > b b~", core, top, antitop), interpreted);
  const Values values = evaluate(chain, events);
  CHECK(std::abs(std::accumulate(values.begin(), values.end(), 0.) / images / expected - 1) < 1e-10);
}

TEST_CASE("an event's alpha_s is refused where a model without aS would ignore it") {
  ToyModel toy;
  std::string& parameters = toy.files["parameters.py"];
  for (const char* start : {"aS = ", "G = "}) parameters.insert(parameters.find(start), "# ");
  toy.couple("weak", "x").couple("strong", "y", "'QCD': 1");
  const TemporaryFolder folder;
  toy.write(folder);
  for (const Backend backend : {Backend::interpreter, Backend::cpu}) {
    Process process(
        parse_process_card("import model toy; generate s s > s s QCD=0; add process s s > s s QCD==2", "card",
                           {folder.path()}),
        {.backend = backend});
    Sample sample = random_sample(process, 2);
    const Values weak = evaluate(process, sample, 0), strong = evaluate(process, sample, 1);
    CHECK(close(strong[0] / weak[0], std::pow(3. / 2, 4)));
    sample.alpha_s[1] = 0.118;
    CHECK(same_bits(evaluate(process, sample, 0), weak));
    expect_user_error([&] { evaluate(process, sample, 1); }, "the model toy has no input aS");
  }
}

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
  append_products(event.momenta, at_rest, parent);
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
