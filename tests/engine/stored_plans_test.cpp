// Plans that come from the cache.
#include "service/engine/stored_plans.h"

#include <map>

#include <sys/stat.h>

#include "ir/support/files.h"
#include "jit/cache.h"
#include "tests/engine/cases.h"
#include "tests/support/warnings.h"

namespace feynjit::testing {
namespace {

/// A card's first subprocess, as one run of the program sees it.
struct PlanningRun {
  explicit PlanningRun(std::string_view card) : list(read_card(card), false), parameters(list.card().model) {}

  Plan plan(const Options& options = {}, const KernelRequest& request = {}) {
    return make_plan(list.all().at(0), parameters, options, request, &stored);
  }
  /// All that a runner takes from a plan, but for the records that have no text.
  [[nodiscard]] std::string text_of(const Plan& made) const {
    const KernelShape shape =
        made.spec.target.is_gpu() ? made.shape : made.scheduler->shape(made.program, made.spec).value();
    return fmt::format("{}{}{} {} {}", to_text(made.program), made.scheduler->source(made.program, shape),
                       fmt::join(made.slot_values(parameters), " "), fmt::join(made.positions, " "),
                       made.summary.operations);
  }
  [[nodiscard]] std::string fresh_text(const Options& options = {}, const KernelRequest& request = {}) const {
    return text_of(make_plan(list.all().at(0), parameters, options, request));
  }

  SubprocessList list;
  Parameters parameters;
  StoredPlans stored{parameters.model()};
};

struct CacheOfPlans {
  /// An entry that is written again is another file.
  [[nodiscard]] std::map<std::string, ino_t> files() const {
    std::map<std::string, ino_t> found;
    for (const jit::CacheEntry& entry : jit::Cache().entries()) {
      struct stat about{};
      REQUIRE(stat((folder.path() / entry.name).c_str(), &about) == 0);
      if (entry.is_plan) found[entry.name] = about.st_ino;
    }
    return found;
  }

  TemporaryFolder folder;
  ScopedVariable variable{"FEYNJIT_CACHE_DIR", folder.path().string()};
};

constexpr std::string_view top_pair_and_jet = "generate u u~ > t t~ g";

TEST_CASE_FIXTURE(CacheOfPlans, "a stored plan is the one that the passes make, for every request") {
  const int top_mass = PlanningRun(top_pair_and_jet).parameters.model().parameters.find("MT").value_or(-1);
  REQUIRE(top_mass >= 0);
  const Options tiled = {.backend = Backend::cuda, .unroll = Switch::off, .gpu_arch = "sm_90"};
  const std::vector<std::pair<Options, KernelRequest>> requests = {
      {{}, {}},
      {{}, {.precision = Precision::quad}},
      {{}, {.needs = {.errors = true}}},
      {{}, {.needs = {.helicities = true, .diagrams = true}}},
      {{}, {.needs = {.one_helicity = true}}},
      {{}, {.needs = {.colour_correlated = true}}},
      {{}, {.event_inputs = {top_mass}}},
      {{.wrt = {"MT"}}, {.needs = {.d_momenta = true, .d_parameters = true}}},
      {{.density = {{2, 3}, SpinBasis::knr}}, {.needs = {.helicities = true, .density = true}}},
      {{.unroll = Switch::off}, {}},
      {{.diagrams_per_group = 2, .fusion = Fusion::split}, {}},
      {{.small_width_treatment = 0.1}, {}},
      {{.freeze_parameters = true}, {}},
      {tiled, {}},
      {tiled, {.needs = {.helicities = true}}}};
  for (std::size_t count = 0; const auto& [options, request] : requests) {
    ++count;
    CAPTURE(count);
    PlanningRun first(top_pair_and_jet), second(top_pair_and_jet);
    const std::string expected = first.text_of(first.plan(options, request));
    const auto stored = files();
    CHECK(stored.size() == count);
    CHECK(second.text_of(second.plan(options, request)) == expected);
    CHECK(files() == stored);
  }
}

TEST_CASE_FIXTURE(CacheOfPlans, "a second load of a card gives the same bits from stored plans") {
  const auto values = [] {
    Process process = load("define q = u d u~ d~\ngenerate g q > z q g", {.unroll = Switch::off});
    Values all;
    for (std::size_t k = 0; k < process.subprocesses().size(); ++k)
      all.push_back(evaluate(process, random_sample(process, 1, k), k).at(0));
    return all;
  };
  const Values first = values();
  const auto stored = files();
  CHECK_FALSE(stored.empty());
  CHECK(same_bits(values(), first));
  CHECK(files() == stored);
}

TEST_CASE_FIXTURE(CacheOfPlans, "a stored plan serves other values of the parameters, but not other zeros") {
  PlanningRun run(top_pair_and_jet);
  run.plan();
  const auto stored = files();
  run.parameters.set("MT", 200);
  CHECK(run.text_of(run.plan()) == run.fresh_text());
  CHECK(files() == stored);
  run.parameters.set("WT", 0);
  CHECK(run.text_of(run.plan()) == run.fresh_text());
  CHECK(files().size() == 2);

  const Options frozen = {.freeze_parameters = true};
  run.plan(frozen);
  run.parameters.set("MT", 210);
  CHECK(run.text_of(run.plan(frozen)) == run.fresh_text(frozen));
}

TEST_CASE("a plan holds for more zeros than it was shown, but is not the plan for them") {
  PlanningRun run(top_pair_and_jet);
  const Plan plan = make_plan(run.list.all().at(0), run.parameters, {}, {});
  CHECK(plan.holds_for(run.parameters, Zeros::the_same));
  run.parameters.set("WT", 0);
  CHECK(plan.holds_for(run.parameters));
  CHECK_FALSE(plan.holds_for(run.parameters, Zeros::the_same));
}

TEST_CASE_FIXTURE(CacheOfPlans, "a model that was edited in place gets a plan of its own") {
  const TemporaryFolder models;
  std::filesystem::copy(data_folder() / "models" / "top_eft", models.path() / "edited");
  const std::string card =
      fmt::format("import model {}\ngenerate g g > t t~", (models.path() / "edited").string());
  PlanningRun before(card);
  const std::string old_text = before.text_of(before.plan());
  std::string lorentz = read_text_file(models.path() / "edited" / "lorentz.py");
  const std::size_t place = lorentz.find("Gamma(3,2,1)");
  REQUIRE(place != std::string::npos);
  models.write("edited/lorentz.py", lorentz.insert(place, "2*"));
  PlanningRun after(card);
  CHECK(after.fresh_text() != old_text);
  CHECK(after.text_of(after.plan()) == after.fresh_text());
}

TEST_CASE_FIXTURE(CacheOfPlans, "a damaged plan is made again") {
  PlanningRun run(top_pair_and_jet);
  const std::string expected = run.text_of(run.plan());
  const jit::Cache cache;
  const std::string name = files().begin()->first, content = cache.read(name).value_or("");
  const std::filesystem::path file = folder.path() / name;
  SUBCASE("cut short") { std::filesystem::resize_file(file, content.size() / 2); }
  SUBCASE("another's entry") {
    run.plan({.unroll = Switch::off});
    for (const auto& entry : files()) {
      if (entry.first != name) std::filesystem::rename(folder.path() / entry.first, file);
    }
  }
  SUBCASE("whole, but with half a plan") { cache.store(name, content.substr(0, content.size() / 2)); }
  SUBCASE("whole, but with more than a plan") { cache.store(name, content + "more"); }
  SUBCASE("whole, but with no plan") { cache.store(name, std::string(content.size(), '\xff')); }
  CHECK(cache.read(name) != content);
  CHECK(run.text_of(run.plan()) == expected);
  CHECK(cache.read(name) == content);
}

TEST_CASE_FIXTURE(CacheOfPlans, "a plan that is not kept draws no warning") {
  const Warnings warnings;
  PlanningRun run(top_pair_and_jet);
  Options options = {.wrt = {"ymt"}};
  KernelRequest request;
  std::optional<ScopedVariable> setting;
  SUBCASE("too large") { setting.emplace("FEYNJIT_CACHE_LIMIT", "1K"); }
  SUBCASE("no folder") {
    setting.emplace("FEYNJIT_CACHE_DIR", (folder.write("file", "") / "cache").string());
  }
  SUBCASE("the interpreter's") { options.backend = Backend::interpreter; }
  SUBCASE("a polynomial's") { request.needs.polynomial = true; }
  CHECK(run.text_of(run.plan(options, request)) == run.fresh_text(options, request));
  CHECK(files().empty());
  CHECK(warnings.count() == 0);
}

}  // namespace
}  // namespace feynjit::testing
