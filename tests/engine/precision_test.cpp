// Quad precision, the estimate of an event's error, and the rescue.
#include <algorithm>
#include <cmath>

#include "ir/program/twofold.h"
#include "tests/engine/per_event.h"
#include "tests/engine/rescue.h"

namespace feynjit::testing {
namespace {

TEST_CASE("a twofold number has over thirty digits") {
  using Precise = Twofold<double>;
  const Precise third = Precise(1) / 3, root = square_root(Precise(2));
  CHECK(third.low == doctest::Approx(0x1p-54 / 3).scale(0));
  CHECK(root.low == doctest::Approx(-9.667293313452913e-17).scale(0));
  CHECK(std::abs((root * root - 2).high) < 1e-31);
  CHECK(((Precise(1) + 1e-25) - 1).high == 1e-25);
  CHECK(square_root(Precise(0)).high == 0);
}

TEST_CASE("quad precision gives the reference values") {
  check(trials(cases_of_every_kind(), {{.backend = Backend::interpreter, .precision = Precision::quad}}));
  check({{"gg_tt", {.precision = Precision::quad}},
         {"higgs_hh_hh", {.precision = Precision::quad, .unroll = Switch::on}}});
}

TEST_CASE("quad precision doesn't depend on the order of the sums, where double does") {
  const auto spread = [](Precision precision) {
    constexpr std::string_view card = "generate e+ e- > w+ w- z";
    Process whole = load(card, {.backend = Backend::interpreter, .precision = precision});
    Process single =
        load(card, {.backend = Backend::interpreter, .precision = precision, .diagrams_per_group = 1});
    Sample sample = random_sample(whole, 5, 0, 1e5);
    // On a grid, and with the last leg as the balance, momentum is conserved exactly.
    for (std::size_t k = 0; k < sample.momenta.size(); ++k) {
      double* p = &sample.momenta[k];
      *p = k % 20 < 16 ? std::round(*p * 0x1p30) / 0x1p30 : p[-16] + p[-12] - p[-8] - p[-4];
    }
    return distance(evaluate(single, sample), evaluate(whole, sample));
  };
  CHECK(spread(Precision::fp64) > 1e-14);
  CHECK(spread(Precision::quad) < 5e-16);
}

TEST_CASE("the estimate covers the error of every reference event") {
  check_each(trials(case_names("reference"), {{.backend = Backend::interpreter}}), fault_of_estimate);
  check_each({{"ww_ww", {.unroll = Switch::on}},
              {"orders_squared_equal", {.unroll = Switch::off}},
              {"gg_ttg", {.diagrams_per_group = 3, .fusion = Fusion::split}}},
             fault_of_estimate);
}

TEST_CASE("the estimate covers massive bosons between currents that are not conserved") {
  for (const char* card :
       {"generate u d > u d h", "generate u u~ > t t~, (t > w+ b, w+ > e+ ve), t~ > w- b~"}) {
    Process exact = load(card, {.backend = Backend::interpreter});
    Process single = load(card, {.backend = Backend::interpreter, .precision = Precision::fp32});
    const Sample sample = random_sample(exact, 100, 0, 14'000);
    const Values expected = evaluate(exact, sample);
    const auto [values, errors] = evaluate_with_errors(single, sample);
    REQUIRE(distance(values, expected) > 1e-4);
    double excess = 0;
    for (std::size_t k = 0; k < values.size(); ++k)
      excess = std::max(excess, std::abs(values[k] / expected[k] - 1) / errors[k]);
    CHECK(excess < 5);
  }
}

TEST_CASE("the estimate leaves ordinary events alone") {
  for (const char* card : {"generate g g > t t~ g g", "generate u u > t t~ u u"}) {
    Process process = load(card, {.backend = Backend::interpreter, .precision = Precision::fp32});
    Values errors = evaluate_with_errors(process, random_sample(process, 20)).errors;
    std::ranges::sort(errors);
    CHECK(errors[10] < 3e-6);
  }
}

TEST_CASE("a rescue takes each event to the precision that it needs") {
  check_rescue(Backend::interpreter);
  check_rescue(Backend::cpu);
}

TEST_CASE("a rescue mends a value that underflows") {
  const auto value = [](Options options) {
    Process process = load("generate e+ e- > a > mu+ mu-", std::move(options));
    set_parameter(process, "aEWM1", 1e25);
    return evaluate(process, random_sample(process, 3));
  };
  const Values expected = value({.backend = Backend::interpreter});
  REQUIRE(std::ranges::min(expected) > 0);
  for (const Precision precision : {Precision::mixed, Precision::fp32})
    CHECK(distance(value({.backend = Backend::interpreter, .precision = precision, .rescue = 1e-5}),
                   expected) < 1e-12);
}

TEST_CASE("a rescue redoes every output of an event") {
  const auto outputs = [](Options options) {
    Process process = load(read_case("gg_ttg"), std::move(options));
    PerEvent batch(process, random_sample(process, 5), {1, 0, 2});
    process.evaluate(0, batch.events(), batch.results());
    return batch;
  };
  const PerEvent expected = outputs({.backend = Backend::interpreter});
  const PerEvent found =
      outputs({.backend = Backend::interpreter, .precision = Precision::fp32, .rescue = 1e-10});
  for (const auto member : {&PerEvent::values, &PerEvent::weighted, &PerEvent::at_helicity, &PerEvent::shares,
                            &PerEvent::helicity_values, &PerEvent::amplitudes}) {
    CHECK(same_bits(found.*member, expected.*member));
  }
  CHECK(found.colour == expected.colour);
  CHECK(found.helicity == expected.helicity);
}

TEST_CASE("the per-event outputs work in quad precision") {
  check_per_event_reference({.backend = Backend::interpreter, .precision = Precision::quad});
}

TEST_CASE("a bad event is not redone, and an exact zero has no error") {
  Process rescued = load(read_case("gg_ttg"),
                         {.backend = Backend::interpreter, .precision = Precision::fp32, .rescue = 1e-5});
  check_bad_events(rescued);
  Process empty = load("generate e+{L} e-{L} > mu+ mu-", {.backend = Backend::interpreter});
  const Estimated found = evaluate_with_errors(empty, random_sample(empty, 1));
  CHECK(found.values[0] == 0);
  CHECK(found.errors[0] == 0);
}

}  // namespace
}  // namespace feynjit::testing
