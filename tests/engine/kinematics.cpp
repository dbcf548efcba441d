#include "tests/engine/kinematics.h"

#include <cmath>

#include "tests/engine/per_event.h"

namespace feynjit::testing {
namespace {

std::span<double> row_of(Sample& sample, std::size_t event) {
  return std::span(sample.momenta).subspan(event * sample.width, sample.width);
}

/// Of g g > t t~ g. Returns the status that each event should get.
std::vector<EventStatus> spoil(Sample& sample) {
  std::vector<EventStatus> expected(sample.size(), EventStatus::ok);
  const auto spoilt = [&](std::size_t event) {
    expected[event] = EventStatus::bad_momenta;
    return row_of(sample, event);
  };
  for (double& number : spoilt(3)) number *= 1000;  // MeV
  const std::span energy_last = spoilt(17), swapped = spoilt(18);
  for (auto leg = energy_last.begin(); leg != energy_last.end(); leg += 4) std::rotate(leg, leg + 1, leg + 4);
  std::swap_ranges(&swapped[12], &swapped[16], &swapped[16]);
  const std::span unbalanced = spoilt(sample.size() - 1);
  for (std::size_t k = 17; k < 20; ++k) unbalanced[k] = -unbalanced[k];

  for (double& number : row_of(sample, 5)) number = std::stod(fmt::format("{:.4e}", number));
  const std::span massive = row_of(sample, 6).last(4);
  massive[0] = std::hypot(massive[0], 1.5);
  return expected;
}

}  // namespace

void check_inspection(const Options& options) {
  INFO(describe(options));
  constexpr std::string_view card = "generate g g > t t~ g";
  Process process = load(card, options);
  Sample sample = random_sample(process, 37);
  const Values before = evaluate(process, sample);
  const std::vector<EventStatus> expected = spoil(sample);
  Values values(sample.size());
  std::vector<EventStatus> status(sample.size());
  std::vector<int> helicity(sample.size());
  for (int* picks : {static_cast<int*>(nullptr), helicity.data()}) {
    process.evaluate(0, sample.events(),
                     {.values = values.data(), .status = status.data(), .helicity = picks});
    CHECK(status == expected);
    for (std::size_t event = 0; event < sample.size(); ++event) {
      CHECK(std::isnan(values[event]) == (expected[event] != EventStatus::ok));
      if (expected[event] == EventStatus::ok) CHECK(std::abs(values[event] / before[event] - 1) < 0.01);
    }
  }
  expect_user_error([&] { evaluate(process, sample); }, "event 4: ");

  Options lenient = options;
  lenient.allow_off_shell = true;
  load(card, lenient).evaluate(0, sample.events(), {.values = values.data(), .status = status.data()});
  CHECK(status[18] == EventStatus::ok);
  CHECK(status.back() == EventStatus::bad_momenta);

  Sample fast = random_sample(process, 9, 0, 13'000);
  for (double& number : row_of(fast, 0)) number = std::stod(fmt::format("{:.4g}", number));
  CHECK(evaluate(process, fast)[0] > 0);
  set_parameter(process, "MT", 250);
  status.assign(fast.size(), EventStatus::ok);
  process.evaluate(0, fast.events(), {.values = values.data(), .status = status.data()});
  CHECK(std::ranges::count(std::span(status).subspan(1), EventStatus::bad_momenta) == 8);
  expect_user_error([&] { evaluate(process, sample.slice(0, 1)); }, "a mass of 250");
}

void check_rest_frame(const Options& options) {
  INFO(describe(options));
  Options boosting = options;
  boosting.rest_frame = Switch::on;
  Process plain = load("generate g g > t t~ g", options), boosted = load("generate g g > t t~ g", boosting);
  PerEvent at_rest(plain, random_sample(plain, 9), {1, 2, 3}), moving = at_rest;
  for (std::size_t k = 0; k < moving.sample.momenta.size(); k += 4) {
    double &energy = moving.sample.momenta[k], &along = moving.sample.momenta[k + 3];
    std::tie(energy, along) = std::pair(1.25 * energy + 0.75 * along, 0.75 * energy + 1.25 * along);
  }
  plain.evaluate(0, at_rest.events(), at_rest.results());
  plain.evaluate(0, moving.events(), moving.results());
  CHECK(distance(moving.at_helicity, at_rest.at_helicity) > 0.01);
  boosted.evaluate(0, moving.events(), moving.results());
  CHECK(distance(moving.at_helicity, at_rest.at_helicity) < 1e-9);
  CHECK(distance(moving.weighted, at_rest.weighted) < 1e-9);
}

void check_excluded_resonance(const Options& options) {
  INFO(describe(options));
  Process excluded = load("generate e+ e- > mu+ mu- $ z", options);
  Process whole = load("generate e+ e- > mu+ mu-", interpreted),
          photon = load("generate e+ e- > mu+ mu- / z", interpreted);
  // Fifteen widths reach from 54.6 to 127.8 GeV.
  for (const double energy : {54., 55., 91., 127., 128.}) {
    const Sample sample = random_sample(whole, 3, 0, energy);
    const bool is_within = energy > 54.5 && energy < 127.5;
    CHECK(distance(evaluate(excluded, sample), evaluate(is_within ? photon : whole, sample)) < 1e-11);
  }
}

}  // namespace feynjit::testing
