#include "service/formats/events/kinematics.h"

#include <algorithm>
#include <cmath>

#include "tests/support/testing.h"

namespace feynjit {
namespace {

/// Two beams, then masses of 300 and of zero.
std::vector<double> good_event() {
  return {450, 0, 0, 450, 450, 0, 0, -450, 500, 240, 0, 320, 400, -240, 0, -320};
}

std::string cause_of(const std::vector<double>& event, double mass = 300, bool allows_off_shell = false) {
  return explain_momenta(event, {2, {0, 0, mass, 0}}, allows_off_shell).value_or("none");
}

TEST_CASE("good momenta have no fault, also when rounded or fast along z") {
  auto event = good_event();
  CHECK(cause_of(event) == "none");
  event[8] = 500.1;
  CHECK(cause_of(event) == "none");
  const std::vector<double> decay = {2501, 0, 0, 2499, 1250.5, 50, 0, 1249.5, 1250.5, -50, 0, 1249.5};
  CHECK_FALSE(explain_momenta(decay, {1, {100, 0, 0}}));
  CHECK(explain_momenta(decay, {1, {100, 500, 0}}).value_or("").starts_with("particle 2 is off shell"));
}

TEST_CASE("each usual mistake in the momenta is named") {
  auto event = good_event();
  SUBCASE("another mass") {
    CHECK(cause_of(event, 150)
              .starts_with("particle 3 is off shell: its momentum has a mass of 300, and the parameters give "
                           "it a mass of 150"));
    CHECK(cause_of(event, 150, true) == "none");
  }
  SUBCASE("MeV") {
    for (double& component : event) component *= 1000;
    CHECK(cause_of(event).starts_with("the momenta look like MeV"));
  }
  SUBCASE("the energy last") {
    for (auto leg = event.begin(); leg != event.end(); leg += 4) std::rotate(leg, leg + 1, leg + 4);
    CHECK(cause_of(event).starts_with("the momenta look like px py pz E"));
    event[8] += 1e-9;
    CHECK(cause_of(event).starts_with("the momenta look like px py pz E"));
  }
  SUBCASE("swapped legs") {
    std::swap_ranges(event.begin() + 8, event.begin() + 12, event.begin() + 12);
    CHECK(cause_of(event).starts_with("particles 3 and 4 look swapped"));
  }
  SUBCASE("a wrong sign") {
    event[13] = 240;
    CHECK(
        cause_of(event).starts_with("momentum is not conserved: outgoing minus incoming is (0, 480, 0, 0)"));
  }
}

TEST_CASE("at high energies, only rounded numbers may hide a mass") {
  const auto pair_with = [](double along, double across) {
    return std::vector<double>{6500, 0,      0, 6500,  6500, 0,       0, -6500,
                               6500, across, 0, along, 6500, -across, 0, -along};
  };
  std::vector<double> exact =
      pair_with(0.8 * std::sqrt(6500 * 6500 - 173 * 173), 0.6 * std::sqrt(6500 * 6500 - 173 * 173));
  const auto cause = [](const std::vector<double>& event, double mass) {
    return explain_momenta(event, {2, {0, 0, mass, mass}}, false).value_or("none");
  };
  CHECK(cause(exact, 173) == "none");
  CHECK(cause(exact, 300).starts_with("particle 3 is off shell"));
  CHECK(cause(pair_with(5199, 3900), 173) == "none");
  for (double& component : exact) component = std::round(1000 * component);
  CHECK(cause(exact, 173).starts_with("the momenta look like MeV"));
}

TEST_CASE("NaN and infinity are named by their column") {
  auto event = good_event();
  CHECK_FALSE(explain_not_finite(event));
  event[10] = NAN;
  CHECK(explain_not_finite(event).value_or("").starts_with("py3 is nan"));
  event[4] = INFINITY;
  CHECK(explain_not_finite(event).value_or("").starts_with("E2 is inf"));
}

}  // namespace
}  // namespace feynjit
