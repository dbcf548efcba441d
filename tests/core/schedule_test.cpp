// Schedules, stored tunings, frozen parameters, and the refusal of what is too large.
#include "jit/cache.h"
#include "tests/core/cases.h"

namespace feynjit::testing {
namespace {

constexpr std::string_view card = "generate g g > t t~ g";
const Options interpreted = {.backend = Backend::interpreter};

TEST_CASE("the group size of a loaded process can change") {
  Process process = load(card, interpreted);
  const Sample sample = random_sample(process, 2);
  const Values before = evaluate(process, sample);
  process.set_schedule(0, {.diagrams_per_group = 1, .fusion = Fusion::split});
  CHECK(process.summary(0).groups.size() == 16);
  CHECK(distance(evaluate(process, sample), before) < 1e-12);
  expect_user_error([&] { process.set_schedule(0, {.fusion = Fusion::split, .unroll = Switch::on}); },
                    "unrolled");
  CHECK(process.summary(0).groups.size() == 16);
}

TEST_CASE("a stored tuning serves its own process, where nothing else is asked for") {
  const TemporaryFolder folder;
  const ScopedVariable cache("FEYNJIT_CACHE_DIR", folder.path().string());
  const Schedule schedule = {.diagrams_per_group = 4, .unroll = Switch::off, .shape = {.tile = 2}};
  Process tuned = load(card, interpreted);
  tuned.set_schedule(0, schedule);
  tuned.store_schedule(0);
  CHECK(load(card, interpreted).schedule(0) == schedule);
  CHECK(load(card, interpreted).summary(0).tuned);
  CHECK_FALSE(load("generate g g > t t~", interpreted).summary(0).tuned);
  CHECK_FALSE(load(card, {.backend = Backend::interpreter, .precision = Precision::fp32}).summary(0).tuned);
  CHECK(load(card, {.backend = Backend::interpreter, .diagrams_per_group = 16}).summary(0).groups.size() ==
        1);
}

TEST_CASE("a tuning that is damaged, or that others could have written, is not used") {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  const ScopedVariable cache("FEYNJIT_CACHE_DIR", folder.path().string());
  Process tuned = load(card, interpreted);
  tuned.set_schedule(0, {.diagrams_per_group = 4});
  tuned.store_schedule(0);
  REQUIRE(load(card, interpreted).summary(0).tuned);
  const fs::path entry = fs::directory_iterator(folder.path())->path();
  SUBCASE("cut at a line's end") {
    fs::resize_file(entry, fs::file_size(entry) - std::string("slices 0\n").size());
  }
  SUBCASE("an open folder") {
    fs::permissions(folder.path(), fs::perms::all);
    expect_system_error([&] { tuned.store_schedule(0); }, "could not be stored");
  }
  CHECK_FALSE(load(card, interpreted).summary(0).tuned);
}

TEST_CASE("a tuning in format 1 is read") {
  const TemporaryFolder folder;
  const ScopedVariable cache("FEYNJIT_CACHE_DIR", folder.path().string());
  const std::string name =
      jit::digest(
          "model sm\nline g g > t t~ g\nsubprocess g g > t t~ g\nprecision double\ndevice interpreter") +
      ".tuning";
  CHECK(jit::digest("") == "99aa06d3014798d86001c324468d497f");
  jit::Cache().store(name, "feynjit-tuning 1\ndiagrams-per-group 5\nfusion split\ntile 8\nunheard-of 3\n");
  CHECK(load(card, interpreted).schedule(0) ==
        Schedule{.diagrams_per_group = 5, .fusion = Fusion::split, .shape = {.tile = 8}});
  jit::Cache().store(name, "feynjit-tuning 1\nfusion 7\n");
  CHECK(load(card, interpreted).schedule(0) == Schedule());
}

TEST_CASE("frozen parameters give the same values, and follow a change") {
  Process frozen = load("generate e+ e- > mu+ mu-", {.freeze_parameters = true}),
          plain = load("generate e+ e- > mu+ mu-", interpreted);
  const Sample sample = random_sample(plain, 3, 0, 90);
  CHECK(distance(evaluate(frozen, sample), evaluate(plain, sample)) < 1e-12);
  const std::string source = frozen.emit(0, Stage::source);
  for (Process* process : {&frozen, &plain}) set_parameter(*process, "MZ", 95);
  CHECK(distance(evaluate(frozen, sample), evaluate(plain, sample)) < 1e-12);
  CHECK(frozen.emit(0, Stage::source) != source);
}

TEST_CASE("a process that no machine holds is refused, with what it would need") {
  Process process = load("generate g g > t t~ g g g g g g g g", interpreted);
  expect_user_error([&] { static_cast<void>(process.summary(0)); }, "GiB");
}

}  // namespace
}  // namespace feynjit::testing
