#include "tests/engine/one_helicity.h"

#include <algorithm>
#include <cmath>

#include "tests/engine/per_event.h"

namespace feynjit::testing {
namespace {

TEST_CASE("one helicity is its part of the sum, for every kind of spin, colour and vertex") {
  check_one_helicity(trials(
      cases_of_every_kind(),
      {interpreted, {.backend = Backend::interpreter, .diagrams_per_group = 2, .unroll = Switch::off}}));
}

TEST_CASE("one helicity is its part of the sum, in every kind of compiled kernel") {
  check_one_helicity(
      trials({"cms_top"}, {{.unroll = Switch::on}, {.precision = Precision::fp32, .unroll = Switch::on}}));
  check_one_helicity(trials({"gg_ttg"}, {{.diagrams_per_group = 5, .fusion = Fusion::split},
                                         {.precision = Precision::fp32, .unroll = Switch::off},
                                         {.precision = Precision::quad, .unroll = Switch::off}}));
  // Its colour sum is too large for straight-line code.
  Process reference = load("generate u u~ > g g g g g", interpreted);
  for (const Precision precision : {Precision::fp64, Precision::mixed}) {
    Process process = load("generate u u~ > g g g g g", {.precision = precision});
    CHECK(one_helicity_fault(process, reference, random_sample(process, 1)) == "");
  }
}

TEST_CASE("one helicity has its own shares and colours") {
  check_picks_at_helicity(interpreted);
  check_picks_at_helicity({.diagrams_per_group = 5});
}

TEST_CASE("one helicity that is drawn gives an unbiased estimate") {
  for (const Options& options : {interpreted, Options()}) check_sampling(options);
}

TEST_CASE("one helicity follows the numbering, the rest frame and the parameters") {
  const Options options{.backend = Backend::interpreter, .rest_frame = Switch::on};
  const char* card = "import model sm-full\ngenerate u d~ > ta+ vt g";
  Process process = load(card, options), reference = load(card, options);
  Numbering numbering = process.numbering(0);
  std::ranges::rotate(numbering.helicities, numbering.helicities.begin() + 5);
  for (const double mass : {0., 30.}) {
    for (Process* each : {&process, &reference}) set_parameter(*each, "MTA", mass);
    Sample sample = random_sample(process, 1);
    for (std::size_t k = 0; k < sample.width; k += 4) {
      const double energy = sample.momenta[k], x = sample.momenta[k + 1];
      sample.momenta[k] = 1.25 * energy + 0.75 * x;
      sample.momenta[k + 1] = 0.75 * energy + 1.25 * x;
    }
    CHECK(one_helicity_fault(process, reference, sample) == "");
    for (Process* each : {&process, &reference}) each->set_numbering(0, numbering);
    CHECK(one_helicity_fault(process, reference, sample) == "");
  }
}

TEST_CASE("one helicity is rescued, unless it is known to vanish") {
  const char* card = "generate u u~ > e+ e- g";
  Process plain = load(card, interpreted);
  Process rescued =
      load(card, {.backend = Backend::interpreter, .precision = Precision::fp32, .rescue = 1e-11});
  PerEvent expected(plain, random_sample(plain, 24), {0}), found = expected;
  Values errors(found.values.size(), -1);
  plain.evaluate(0, expected.events(), expected.results());
  rescued.evaluate(0, found.events(), {.errors = errors.data(), .at_helicity = found.at_helicity.data()});
  CHECK(distance(found.at_helicity, expected.at_helicity) < 1e-10);
  CHECK(std::ranges::count(errors, 0.) == std::ranges::count(expected.at_helicity, 0.));
  CHECK(std::ranges::count(errors, 0.) > 0);
  CHECK(std::ranges::max(errors) <= 1e-11);
}

TEST_CASE("one helicity beside the sum changes neither") {
  Process process = load("generate g g > t t~", interpreted);
  PerEvent together(process, random_sample(process, 3), {1, 2}), alone = together;
  Values sampled(3), weighted(3), sampled_alone(3), weighted_alone(3), own(3);
  Results all = together.results();
  all.sampled = sampled.data();
  all.weighted_at_helicity = weighted.data();
  process.evaluate(0, together.events(), all);
  process.evaluate(0, alone.events(), alone.results());
  process.evaluate(0, alone.events(), {.sampled = sampled_alone.data()});
  process.evaluate(0, alone.events(),
                   {.at_helicity = own.data(), .weighted_at_helicity = weighted_alone.data()});
  CHECK(same_bits(together.weighted, alone.weighted));
  CHECK(same_bits(together.at_helicity, own));
  CHECK(same_bits(sampled, sampled_alone));
  CHECK(same_bits(weighted, weighted_alone));
}

TEST_CASE("one helicity refuses what it lacks, and a bad event spoils no other") {
  for (const Options& options : {interpreted, Options()}) {
    Process process = load("generate g g > t t~", options);
    PerEvent batch(process, random_sample(process, 5), {0});
    Values expected(5), found(5);
    const Events bare = batch.sample.events();
    expect_user_error([&] { process.evaluate(0, bare, {.at_helicity = found.data()}); }, "input `helicity`");
    expect_user_error([&] { process.evaluate(0, bare, {.sampled = found.data()}); },
                      "input `random_helicity`");
    expect_user_error([&] { process.evaluate(0, batch.events(), {.weighted_at_helicity = found.data()}); },
                      "`at_helicity` or `sampled`");
    expect_user_error(
        [&] {
          process.evaluate(0, batch.events(), {.weighted = found.data(), .at_helicity = expected.data()});
        },
        "`values`");

    process.evaluate(0, batch.events(), {.at_helicity = expected.data()});
    batch.helicity_in[1] = 17;
    expect_user_error([&] { process.evaluate(0, batch.events(), {.at_helicity = found.data()}); },
                      "event 2: there is no helicity combination 17");
    batch.random_helicity[2] = NAN;
    batch.sample.momenta[3 * batch.sample.width] *= 2;
    std::vector<EventStatus> status(5);
    process.evaluate(0, batch.events(), {.status = status.data(), .at_helicity = found.data()});
    using enum EventStatus;
    CHECK(status == std::vector{ok, bad_helicity, bad_random_number, bad_momenta, ok});
    for (const std::size_t bad : {1, 2, 3}) CHECK(std::isnan(std::exchange(found[bad], expected[bad])));
    CHECK(same_bits(found, expected));
    process.evaluate(
        0, batch.events(),
        {.status = status.data(), .sampled = found.data(), .sampled_helicity = batch.helicity.data()});
    CHECK(status == std::vector{ok, ok, bad_random_number, bad_momenta, ok});
    CHECK(std::ranges::count(batch.helicity, 0) == 2);
  }
}

}  // namespace
}  // namespace feynjit::testing
