#include <algorithm>
#include <numeric>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/cli/program.h"

namespace feynjit::testing {
namespace {

using Json = nlohmann::json;

#if defined(__x86_64__)
constexpr const char* foreign_cpu = "neoverse-n1";
#else
constexpr const char* foreign_cpu = "x86-64-v3";
#endif

Json named(const Json& list, const std::string& name) {
  const auto found = std::ranges::find_if(list, [&](const Json& entry) { return entry.at("name") == name; });
  REQUIRE(found != list.end());
  return *found;
}

TEST_CASE("help and version go to standard output") {
  const Workspace here;
  CHECK(here.output("feynjit --version") == "feynjit " FEYNJIT_VERSION "\n");
  const std::string overview = here.output("feynjit --help");
  for (const std::string verb : {"eval", "reweight", "info", "check", "draw", "umami", "serve", "emit",
                                 "numbering", "madevent", "bench", "tune", "compile", "cache"}) {
    CHECK(contains(overview, "  " + verb + " "));
    CHECK(contains(here.output("feynjit " + verb + " --help"), "Examples:\n  feynjit " + verb));
  }
}

TEST_CASE("tune stores a winner, which outlives the kernels in the cache") {
  const Workspace here;
  const auto report = [&](const std::string& words) {
    return Json::parse(here.output("feynjit " + words + " --json"));
  };
  const auto is_tuned = [&] { return report("info tt.dat").at("subprocesses").at(0).at("tuned") == true; };
  const Json tuning = report(
                          "tune tt.dat --diagrams-per-group 1 --fusion split --unroll off --tile 2 --slices "
                          "1 --seconds 1 --plot p.svg")
                          .at("subprocesses")
                          .at(0);
  CHECK(tuning.at("trials").at(0).at("relative") == 1);
  CHECK(tuning.at("winner") == 2);
  CHECK(contains(here.output("cat p.svg"), "diagrams per group"));
  CHECK(report("cache").at("kernel_count") == 2);
  CHECK(report("cache --clear").at("kernel_count") == 0);
  CHECK(is_tuned());
  CHECK(report("cache --clear --tunings").at("removed") == 2);  // with the plan that `info` has just made
  CHECK_FALSE(is_tuned());
  here.expect_failure("feynjit cache --tunings", 2, "needs --clear");
  here.expect_failure("feynjit tune tt.dat --plot nowhere/p.svg", 2, "is not a folder");
}

TEST_CASE("tune does not search if it could not store the winner") {
  const Workspace here;
  const std::string tune = " feynjit tune tt.dat --backend interpreter --seconds 1e6";
  here.expect_failure("FEYNJIT_CACHE_DIR=tt.dat/cache" + tune, 1, "nothing can be stored in the cache");
  here.expect_failure("mkdir -m 777 open; FEYNJIT_CACHE_DIR=open" + tune, 1, "other users can write");
}

TEST_CASE("info plans a long list of subprocesses only on request") {
  const Workspace here;
  const std::string info = "feynjit info 'define q = u d s c b u~ d~ s~ c~ b~ g; generate q q > q q'";
  const std::string list = here.output(info);
  CHECK(contains(list, "\n101 "));
  CHECK_FALSE(contains(list, "helicities"));
  CHECK(contains(here.output(info + " --subprocess 101"), "helicities"));
  CHECK(contains(here.output(info + " --plan"), "helicities"));
  CHECK(Json::parse(here.output(info + " --json")).at("subprocesses").at(100).at("helicities") == 16);
}

TEST_CASE("check reports each test, and its exit status tells of a failure") {
  const Workspace here;
  const Json sound = Json::parse(here.output("feynjit check tt.dat --json"));
  CHECK(sound.at("failed") == 0);
  std::string passed;
  for (const Json& test : sound.at("subprocesses").at(0).at("tests")) {
    if (test.at("result") == "passed") passed += test.at("test").get<std::string>() + "; ";
  }
  CHECK(contains(passed, "gauge of g; swap of legs 1 and 2; "));
  CHECK(contains(passed, "cpu; cpu, groups of 1; "));

  for (const char* options : {"--precision quad", "--precision float --rescue 1e-9"})
    CHECK(contains(here.output(fmt::format("feynjit check tt.dat --backend interpreter {}", options)),
                   "passed   8"));

  here.output(fmt::format("cp -r '{}' spoiled && sed -i 's/\"-G\"/\"-1.01*G\"/' spoiled/couplings.py",
                          (source_folder() / "ir/model/builtin/sm").string()));
  here.write("spoiled.dat", "import model spoiled\ngenerate g g > t t~\n");
  const Outcome spoiled = here.run("feynjit check spoiled.dat --backend interpreter");
  CHECK(spoiled.status == 1);
  CHECK(contains(spoiled.err, "2 of 6 tests failed"));
}

TEST_CASE("info lists the subprocesses, and compiles nothing") {
  const Workspace here;
  const Json list = Json::parse(here.output("feynjit info pp_tt.dat --json")).at("subprocesses");
  CHECK(list.size() == 9);
  const Json gluons = named(list, "g g > t t~");
  CHECK(gluons.at("incoming") == Json{21, 21});
  CHECK(gluons.at("outgoing") == Json{6, -6});
  CHECK(gluons.at("diagrams") == 3);
  CHECK(gluons.at("denominator") == 256);
  CHECK(named(list, "u~ u > t t~").at("incoming") == Json{-2, 2});
  CHECK(contains(here.output("feynjit info pp_tt.dat"), "u~ u > t t~"));
  const Json cache = Json::parse(here.output("feynjit cache --json"));
  CHECK(cache.at("kernel_count") == 0);
  CHECK(cache.at("plan_count") == 2);
  CHECK(Json::parse(here.output("feynjit cache --clear --json")).at("removed") == 2);
  CHECK(here.cache_entries().empty());
}

TEST_CASE("info shows the groups, and the flag wins over the card") {
  const Workspace here;
  here.write_card("ttg.dat", "g g > t t~ g\nset diagrams_per_group 1");
  const auto info = [&](const std::string& options) {
    return Json::parse(here.output("feynjit info ttg.dat --json " + options)).at("subprocesses").at(0);
  };
  CHECK(info("").at("groups") == Json(std::vector<int>(16, 1)));
  const Json split = info("--diagrams-per-group 5 --fusion split");
  const auto groups = split.at("groups").get<std::vector<int>>();
  CHECK(groups.size() < 16);
  CHECK(std::ranges::max(groups) <= 5);
  CHECK(std::accumulate(groups.begin(), groups.end(), 0) == 16);
  CHECK(split.at("stored_currents") > 0);
  CHECK(split.at("launches") > info("--diagrams-per-group 5 --fusion fused").at("launches"));
  CHECK(info("--orders").at("squared_orders").size() == 1);
}

TEST_CASE("info lists the model's particles and parameters") {
  const Workspace here;
  const Json report = Json::parse(here.output("feynjit info tt.dat --particles --parameters --json"));
  const Json top = named(report.at("particles"), "t");
  CHECK(top.at("pdg") == 6);
  CHECK(top.at("spin") == 0.5);
  CHECK(top.at("mass") == 173);
  CHECK(named(report.at("parameters"), "MT").at("codes") == Json{6});
  CHECK(contains(here.output("feynjit info tt.dat --particles"), "antiparticle"));
}

TEST_CASE("a written param card holds the defaults, and a failed write changes nothing") {
  const Workspace here;
  const std::string write = "feynjit info tt.dat --write-param-card ";
  const std::string card = here.output(write + "params.dat && cat params.dat");
  CHECK(here.output("feynjit info tt.dat --parameters --json --param-card params.dat") ==
        here.output("feynjit info tt.dat --parameters --json"));
  const std::string files = here.output("ls");
  here.expect_failure("ulimit -f 1; " + write + "params.dat", 1, "params.dat: cannot write the file");
  here.expect_failure(write + "absent/params.dat", 2, "cannot create the file");
  here.expect_failure(write + "tt.dat", 2, "tt.dat, which would be lost");
  CHECK(here.output("cat params.dat") == card);
  CHECK(here.output("ls") == files);
}

TEST_CASE("emit prints each stage, and the source by default") {
  const Workspace here;
  std::set<std::string> texts = {""};
  for (const std::string stage : {"diagrams", "groups", "currents", "program", "source"}) {
    CHECK(texts.insert(here.output("feynjit emit tt.dat --stage " + stage)).second);
  }
  CHECK(here.output("feynjit emit tt.dat") == here.output("feynjit emit tt.dat --stage source"));
  CHECK(!texts.contains(here.output("feynjit emit tt.dat --backend cuda --gpu-arch sm_90")));
}

TEST_CASE("bench reports a rate, a compile time and the phases") {
  const Workspace here;
  const Json report = Json::parse(here.output("feynjit bench tt.dat --seconds 0.01 --threads 2 --json"));
  for (const char* key : {"events_per_second", "compile_seconds", "amplitudes_seconds_per_event"}) {
    CHECK(report.at(key).get<double>() > 0);
  }
  CHECK(report.at("batch").get<int>() % 32 == 0);
  CHECK(report.at("batch") <= 2 * 16384);
  CHECK(Json::parse(here.output("feynjit bench tt.dat --seconds 0.01 --batch 7 --json")).at("batch") == 7);
  CHECK(contains(here.output("feynjit bench tt.dat --seconds 0.01"), "events per second"));
}

TEST_CASE("compile fills the cache for later runs") {
  const Workspace here;
  CHECK(Json::parse(here.output("feynjit compile pp_tt.dat --json")).at("subprocesses") == 9);
  const auto entries = here.cache_entries();
  CHECK(!entries.empty());
  CHECK(here.rows("feynjit eval pp_tt.dat --subprocess 9 --random 2").size() == 2);
  CHECK(here.cache_entries() == entries);
}

TEST_CASE("a kernel for another machine is compiled, and not run") {
  const Workspace here;
  const std::string target = std::string(" tt.dat --cpu-arch ") + foreign_cpu;
  here.expect_failure("feynjit eval --random 1" + target, 1, "this machine cannot run it");
  const auto entries = here.cache_entries();
  CHECK(!entries.empty());
  CHECK(Json::parse(here.output("feynjit compile --json" + target)).at("runs_here") == false);
  here.expect_failure("feynjit bench" + target, 1, "this machine cannot run it");
  CHECK(here.cache_entries() == entries);
}

TEST_CASE("standard error is silent unless asked") {
  const Workspace here;
  CHECK(here.run("feynjit bench tt.dat --seconds 0.3").err.empty());
  CHECK(contains(here.run("feynjit info tt.dat --verbose").err, "reading tt.dat"));
}

}  // namespace
}  // namespace feynjit::testing
