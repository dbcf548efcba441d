// Schedules, stored tunings, frozen parameters, and the refusal of what is too large.
#include "jit/cache.h"
#include "service/engine/stored_tuning.h"
#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

constexpr std::string_view card = "generate g g > t t~ g";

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
  SUBCASE("with choices that this release refuses") {
    jit::Cache().store(entry.filename().string(), "feynjit-tuning 1\ntile 32\n");
  }
  SUBCASE("an open folder") {
    fs::permissions(folder.path(), fs::perms::all);
    expect_system_error([&] { tuned.store_schedule(0); }, "could not be stored");
  }
  CHECK_FALSE(load(card, interpreted).summary(0).tuned);
}

// Users have such files, so neither the name nor the text may ever be edited.
TEST_CASE("a tuning that the first release stored is listed, kept and used") {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  const ScopedVariable variable("FEYNJIT_CACHE_DIR", folder.path().string());
  const fs::path file =
      folder.write("136838669b28b749c5a5ac6113c352f1.tuning",
                   R"(feynjit-cache 1 136838669b28b749c5a5ac6113c352f1.tuning ba7a2ba39e2d45336f697c5e2863ca43
feynjit-tuning 1
# model sm
# line g g > t t~ g
# subprocess g g > t t~ g
# precision float with a rescue
# device interpreter
diagrams-per-group 5
fusion fused
unroll off
colour-sum kernel
graphs on
events-per-block 16
threads-per-block 256
tile 8
slices 1
)");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  const jit::Cache cache;
  CHECK(cache.clear(false) == 0);
  CHECK(cache.entries().at(0).is_tuning);
  CHECK(load(card, {.backend = Backend::interpreter, .precision = Precision::fp32, .rescue = 1e-5})
            .schedule(0) ==
        Schedule{5,
                 Fusion::fused,
                 Switch::off,
                 ColourSum::kernel,
                 Switch::on,
                 {.events_per_block = 16, .threads_per_block = 256, .tile = 8, .slices = 1}});
}

TEST_CASE("the words of format 1 keep their meaning, and a tuning with others is not used") {
  const TemporaryFolder folder;
  const ScopedVariable cache("FEYNJIT_CACHE_DIR", folder.path().string());
  const auto read = [](const std::string& lines) {
    jit::Cache().store(jit::digest("subject") + ".tuning", "feynjit-tuning 1\n" + lines);
    return find_tuning("subject");
  };
  CHECK(read("fusion split\nunroll on\ncolour-sum blas\ngraphs off\n") ==
        Schedule{0, Fusion::split, Switch::on, ColourSum::blas, Switch::off});
  CHECK(read("colour-sum tensor\nunheard-of 3\n") == Schedule{.colour_sum = ColourSum::tensor});
  CHECK(read("fusion auto\nunroll auto\ncolour-sum auto\ngraphs auto\ntile 0\n") == Schedule());
  for (const char* line : {"fusion 1\n", "tile auto\n", "tile 4294967298\n"})
    CHECK_FALSE(read(line).has_value());
}

TEST_CASE("frozen parameters give the same values, and follow a change") {
  Process frozen = load("generate e+ e- > mu+ mu-", {.freeze_parameters = true}),
          plain = load("generate e+ e- > mu+ mu-", interpreted);
  const Sample sample = random_sample(plain, 3, 0, 90);
  CHECK(distance(evaluate(frozen, sample), evaluate(plain, sample)) < 1e-12);
  const std::string source = frozen.emit(0, source_stage);
  for (Process* process : {&frozen, &plain}) set_parameter(*process, "MZ", 95);
  CHECK(distance(evaluate(frozen, sample), evaluate(plain, sample)) < 1e-12);
  CHECK(frozen.emit(0, source_stage) != source);
}

TEST_CASE("a process that no machine holds is refused, with what it would need") {
  Process process = load("generate g g > t t~ g g g g g g g g", interpreted);
  expect_user_error([&] { static_cast<void>(process.summary(0)); }, "GiB");
}

}  // namespace
}  // namespace feynjit::testing
