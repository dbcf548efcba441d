// The entries of tests/pitfalls.md that no other suite covers.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <thread>

#include "ir/support/files.h"
#include "ir/support/text.h"
#include "service/formats/numbering/numbering_files.h"
#include "tests/engine/per_event.h"
#include "tests/engine/properties/at_hand.h"

namespace feynjit::testing {
namespace {

PerEvent all_outputs(Process& process, const Sample& sample,
                     const std::vector<std::int32_t>& channels = {1}) {
  PerEvent batch(process, sample, channels);
  process.evaluate(0, batch.events(), batch.results());
  return batch;
}

bool all_zero(const auto& numbers) {
  return std::ranges::all_of(numbers, [](auto number) { return number == 0; });
}

TEST_CASE("every test that the table of pitfalls names exists") {
  const std::filesystem::path tests = source_folder() / "tests";
  const std::string table = read_text_file(tests / "pitfalls.md");
  int found = 0;
  for (const std::string_view line : split_lines(table)) {
    if (!line.starts_with("| ")) continue;
    // Each is written as `FOLDER/FILE: NAME`.
    for (const std::string_view piece : split(line, '`')) {
      const std::size_t colon = piece.find(": ");
      if (colon == std::string_view::npos || piece.substr(0, colon).find('/') == std::string_view::npos)
        continue;
      const std::string source = read_text_file(tests / (std::string(piece.substr(0, colon)) + "_test.cpp"));
      CHECK_MESSAGE(source.find('"' + std::string(piece.substr(colon + 2))) != std::string::npos, piece);
      ++found;
    }
  }
  CHECK(found > 40);
}

TEST_CASE("leaving out vanishing helicities changes neither values nor channel weights") {
  for (const char* card : {"generate g g > u u~", "generate g g > t t~"}) {
    Process usual = load(card, interpreted),
            all = load(card, {.backend = Backend::interpreter, .all_helicities = true});
    // So far above the mass, some helicities of the tops are tiny and not zero.
    const Sample sample = random_sample(usual, 5, 0, 1e5);
    const PerEvent found = all_outputs(usual, sample), expected = all_outputs(all, sample);
    CHECK(distance(found.values, expected.values) < 1e-12);
    CHECK(distance(found.shares, expected.shares) < 1e-12);
    const auto computed =
        16 - std::count(found.helicity_values.begin(), found.helicity_values.begin() + 16, 0.);
    if (std::string_view(card).ends_with("t~")) CHECK(computed == 16);
  }
}

TEST_CASE("a negative interference term keeps its helicities and its sign") {
  Process process = load("generate u u~ > u u~ QED^2==2", interpreted);
  const Sample sample = random_sample(process, 1);
  const PerEvent batch = all_outputs(process, sample, {0});
  CHECK(std::ranges::min(batch.helicity_values) < 0);
  const auto value_of = [&](const std::string& orders) {
    Process other = load("generate u u~ > u u~ " + orders, interpreted);
    return evaluate(other, sample)[0];
  };
  const double cross_term = value_of("QED<=2 QCD<=2") - value_of("QED=0") - value_of("QCD=0");
  const Values found = {batch.values[0],
                        std::reduce(batch.helicity_values.begin(), batch.helicity_values.end())};
  CHECK(distance(found, Values(2, cross_term)) < 1e-9);
}

TEST_CASE("subprocesses and processes that share kernels give their own values, in any order of calls") {
  const std::string card =
      "define q = u d; define qx = u~ d~; generate q qx > e+ e- a; add process g g > t t~";
  for (const Backend backend : compiled_backends()) {
    const Options options{.backend = backend, .unroll = Switch::off};
    Process light = load(card, options), heavy = load(card, options);
    set_parameter(heavy, "MZ", 150);
    for (const std::size_t subprocess : {1, 2, 0, 1}) {
      for (Process* process : {&light, &heavy}) {
        Process alone = load("generate " + process->subprocesses().at(subprocess).name, interpreted);
        if (process == &heavy) set_parameter(alone, "MZ", 150);
        const Sample sample = random_sample(alone, 3 + 20 * subprocess);
        CHECK(distance(evaluate(*process, sample, subprocess), evaluate(alone, sample)) < 1e-10);
      }
    }
  }
}

TEST_CASE("diagrams whose couplings are all zero give zeros, and no NaN") {
  Process process = load("generate b b~ > h > ta+ ta-", interpreted);
  set_parameter(process, "ymb", 0);
  const PerEvent batch = all_outputs(process, random_sample(process, 3));
  for (const Values* numbers : {&batch.values, &batch.weighted, &batch.shares, &batch.helicity_values})
    CHECK(all_zero(*numbers));
  CHECK(all_zero(batch.colour));
}

TEST_CASE("the spin axis of a particle at rest is z") {
  Process process = load("generate z{L} > e+ e-", interpreted);
  Sample sample = random_sample(process, 1);
  REQUIRE(all_zero(std::span(sample.momenta).subspan(1, 3)));
  const Values at_rest = evaluate(process, sample);
  sample.momenta[3] = 1e-12;
  CHECK(distance(evaluate(process, sample), at_rest) < 1e-10);
  sample.momenta[3] = -1e-12;
  CHECK(distance(evaluate(process, sample), at_rest) > 1e-3);
}

TEST_CASE("tiny effective couplings do no harm in single precision") {
  if (!has_published_models()) return;
  const std::string card = "import model heft; generate g g > b b~ HIG<=1 HIW<=1";
  Process exact = load(card, interpreted);
  const Sample sample = random_sample(exact, 200);
  for (const Backend backend : compiled_backends()) {
    Process single = load(card, {.backend = backend, .precision = Precision::fp32});
    CHECK(distance(evaluate(single, sample), evaluate(exact, sample)) < tolerance_of(Precision::fp32));
  }
}

TEST_CASE("millions of events stay finite in single precision") {
  for (const Backend backend : compiled_backends()) {
    Process process = load("generate e+ e- > mu+ mu-", {.backend = backend, .precision = Precision::fp32});
    const Values values = evaluate(process, random_sample(process, 2'000'000));
    CHECK(std::ranges::all_of(values, [](double value) { return std::isfinite(value) && value > 0; }));
  }
}

TEST_CASE("a restricted loop model evaluates a tree process") {
  Process loop = load("import model loop_sm-no_b_mass; generate g b > g b", interpreted);
  Process tree = load("generate g d > g d", interpreted);
  const Sample sample = random_sample(tree, 3);
  CHECK(distance(evaluate(loop, sample), evaluate(tree, sample)) < 1e-12);
}

TEST_CASE("each choice of flavours in a decay chain has its own symmetry factor") {
  Process process = load("generate u u~ > z{T} z{T}, z > l+ l-", interpreted);
  REQUIRE(process.subprocesses().size() == 3);
  for (std::size_t subprocess = 0; subprocess < 3; ++subprocess) {
    const std::vector<int>& leptons = process.subprocesses()[subprocess].outgoing;
    CHECK(process.summary(subprocess).denominator == (leptons[0] == leptons[2] ? 72 : 36));
  }
}

TEST_CASE("the picks in mixed precision do not depend on the threads") {
  const auto picks = [](int threads) {
    Process process =
        load("generate g g > t t~",
             {.backend = Backend::interpreter, .precision = Precision::mixed, .threads = threads});
    const PerEvent batch = all_outputs(process, random_sample(process, 1000), {1, 2, 3});
    return std::tuple(batch.weighted, batch.helicity, batch.colour);
  };
  CHECK((picks(1) == picks(5)));
}

TEST_CASE("an error on a worker thread reaches the caller, and the process goes on") {
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> has_thrown = false;
  const auto fail_on_a_worker = [&](std::string_view) {
    if (std::this_thread::get_id() != caller && !has_thrown.exchange(true))
      throw SystemError("from a worker");
  };
  // The caller works too, and may be through before a worker wakes.
  while (!has_thrown) {
    Process process = load("generate p p > t t~ g",
                           {.backend = Backend::interpreter, .threads = 3, .on_step = fail_on_a_worker});
    std::string message;
    try {
      process.compile_all();
    } catch (const SystemError& error) {
      message = error.what();
    }
    CHECK(message == (has_thrown ? "from a worker" : ""));
    CHECK(evaluate(process, random_sample(process, 1))[0] > 0);
  }
}

TEST_CASE("batches that fill no block are right after one that left NaN everywhere") {
  for (const Backend backend : compiled_backends()) {
    Process process = load("generate g g > t t~", {.backend = backend, .unroll = Switch::off});
    const Sample sample = random_sample(process, 600);
    const Values expected = evaluate(process, sample);
    Sample spoiled = sample;
    std::ranges::fill(spoiled.momenta, NAN);
    for (const std::size_t count : {0, 1, 31, 257}) {
      REQUIRE(std::isnan(evaluate(process, spoiled).back()));
      CHECK(same_bits(evaluate(process, sample.slice(0, count)), std::span(expected).first(count)));
    }
  }
}

TEST_CASE("every channel picks only flows that it allows") {
  Process process = load("generate g g > t t~ g g", interpreted);
  const Numbering numbering = read_numbering_files(data_folder() / "per_event" / "gg_ttgg");
  process.set_numbering(0, numbering);
  std::vector<std::int32_t> channels;
  for (const Channel& channel : numbering.channels)
    channels.push_back(static_cast<std::int32_t>(channel.diagram));
  const PerEvent batch = all_outputs(process, random_sample(process, 2 * channels.size()), channels);
  for (std::size_t event = 0; event < batch.colour.size(); ++event)
    CHECK(std::ranges::count(numbering.channels[event % channels.size()].flows, batch.colour[event]) == 1);
}

TEST_CASE("helicities have the documented order on every back end") {
  std::vector<std::vector<int>> rows;
  for (const int w : {-1, 0, 1}) {
    for (const int positron : {-1, 1}) {
      for (const int neutrino : {-1, 1}) rows.push_back({w, positron, neutrino});
    }
  }
  for (const Options& options :
       {interpreted, Options{}, Options{.backend = Backend::cuda, .gpu_arch = "sm_90"}})
    CHECK(load("generate w+ > e+ ve", options).numbering(0).helicities == rows);
}

TEST_CASE("the source for the compiler does not grow with the diagrams") {
  const auto size = [](const std::string& gluons) {
    const Options options{.backend = Backend::cuda, .unroll = Switch::off, .gpu_arch = "sm_90"};
    return load("generate g g > t t~ " + gluons, options).emit(0, source_stage).size();
  };
  CHECK(size("g g g g") < 3 * size("g g"));  // for 126 times the diagrams
}

}  // namespace
}  // namespace feynjit::testing
