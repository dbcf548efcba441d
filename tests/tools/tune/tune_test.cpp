// The search, on a machine whose rates and clock are made up.
#include "service/tools/tune/tune.h"

#include <utility>

#include "kernels/schedules/scheduler.h"
#include "service/tools/tune/search.h"
#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

/// 64 diagrams, too many operations to unroll, and a second for each kernel. A tile of 16 is the best.
struct Imagined final : tune::Testbed {
  double now() override { return clock; }
  Summary plan(const Schedule& schedule) override {
    if (schedule.shape.tile > 16) throw UserError({}, "too large a tile");
    const std::uint64_t size = schedule.diagrams_per_group == 0 ? 64 : schedule.diagrams_per_group;
    summary = {.groups = std::vector<std::uint64_t>(64 / size, size),
               .fusion = schedule.fusion == Fusion::split ? Fusion::split : Fusion::fused,
               .scheduler = schedulers_for(Dialect::cpp).size() - 1,
               .shape = {.tile = schedule.shape.tile == 0 ? 4 : schedule.shape.tile},
               .operations = 1'000'000};
    return summary;
  }
  KernelInfo compile() override {
    clock += 1;
    return {};
  }
  tune::Measurement measure() override {
    clock += 0.01;
    const int tile = summary.shape.tile;
    return {rate(tile) / static_cast<double>(summary.groups.size()), {tile == wrong_tile ? 1 + 1e-6 : 1}};
  }

  double clock = 0;
  int wrong_tile = 0;
  std::function<double(int)> rate = [](int tile) { return tile; };
  Summary summary;
};

int winning_tile(const tune::Tuning& tuning) { return tuning.trials[tuning.winner].summary.shape.tile; }

TEST_CASE("the search climbs to the best, sweeps both fusions, and measures no kernel twice") {
  Imagined machine;
  const tune::Tuning tuning = tune::search(machine, {.seconds = 1000});
  CHECK(tuning.trials[0].schedule == Schedule());
  CHECK(winning_tile(tuning) == 16);
  CHECK(tuning.relative_rate(tuning.winner) == 4);
  CHECK(tuning.refused == 1);
  CHECK(tuning.is_complete);
  CHECK(std::ranges::count_if(tuning.trials, &tune::Trial::is_on_curve) == 8);
  CHECK(tuning.trials.size() == 4 + 7);
}

TEST_CASE("the search leaves out wrong values, and keeps to its pins and its time") {
  Imagined machine;
  SUBCASE("wrong values") {
    machine.wrong_tile = 16;
    CHECK(winning_tile(tune::search(machine, {.seconds = 1000})) == 8);
  }
  SUBCASE("a pin that is slower than auto") {
    const tune::Tuning tuning = tune::search(machine, {.seconds = 1000, .pinned = {.shape = {.tile = 2}}});
    CHECK(winning_tile(tuning) == 2);
    CHECK(tuning.trials[0].schedule == Schedule());
  }
  SUBCASE("little time") {
    CHECK_FALSE(tune::search(machine, {.seconds = 1.5}).is_complete);
    CHECK(machine.clock <= 1.5);
  }
}

TEST_CASE("the time for a final comparison goes to trials while there is nothing to compare") {
  Imagined machine;
  machine.rate = [](int) { return 1; };
  tune::search(machine, {.seconds = 2.1});
  CHECK(machine.clock > 2);
  CHECK(machine.clock <= 2.1);
}

TEST_CASE("a result outlives a cache that fails during the search") {
  const TemporaryFolder folder;
  const ScopedVariable cache("FEYNJIT_CACHE_DIR", folder.path().string());
  Process process = load("generate g g > t t~", {.backend = Backend::interpreter});
  const auto spoil = [&](const tune::Tuning&) { permissions(folder.path(), std::filesystem::perms::all); };
  CHECK_THROWS_AS(
      tune::tune_subprocess(process, 0, {.seconds = 10, .events = {.energy = 1000}, .on_trial = spoil}),
      tune::NotStored);
}

TEST_CASE("a lead that does not repeat is noise") {
  Imagined machine;
  machine.rate = [is_first = true](int tile) mutable {
    return tile == 8 && std::exchange(is_first, false) ? 2 : 1;
  };
  const tune::Tuning tuning = tune::search(machine, {.seconds = 1000});
  CHECK(tuning.trials[1].rounds > 0);
  CHECK(tuning.winner == 0);
}

TEST_CASE("a tuning is stored for later runs, unless it is interrupted") {
  const TemporaryFolder folder;
  const ScopedVariable cache("FEYNJIT_CACHE_DIR", folder.path().string());
  const auto fresh = [] { return load("generate g g > t t~", {.backend = Backend::interpreter}); };
  Process process = fresh();
  const Schedule own = {.diagrams_per_group = 2};
  process.set_schedule(0, own);
  const auto interrupt = [](const tune::Tuning& so_far) {
    if (so_far.trials.size() == 2) throw std::runtime_error("interrupted");
  };
  tune::TuneOptions options{.seconds = 100, .events = {.energy = 1000}, .on_trial = interrupt};
  CHECK_THROWS_WITH(tune::tune_subprocess(process, 0, options), "interrupted");
  CHECK(process.schedule(0) == own);
  CHECK_FALSE(fresh().summary(0).tuned);

  // With every choice pinned the search is complete, however slow the machine.
  const Schedule all = {.diagrams_per_group = 2,
                        .fusion = Fusion::split,
                        .unroll = Switch::off,
                        .shape = {.tile = 2, .slices = 1}};
  Process pinned = load("generate g g > t t~", with_schedule({.backend = Backend::interpreter}, all));
  CHECK(tune::tune_subprocess(pinned, 0, {.seconds = 1, .events = {.energy = 1000}}).is_stored);
  CHECK(fresh().schedule(0) == all);
}

}  // namespace
}  // namespace feynjit::testing
