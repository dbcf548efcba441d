#include "service/formats/events/kinematics.h"

#include <algorithm>
#include <cmath>

#include "tests/support/testing.h"
#include "tests/support/warnings.h"

namespace feynjit {
namespace {

constexpr EventPlace place{"events.txt", 8, 7};

std::vector<double> good_event() { return {5, 0, 0, 5, 5, 0, 0, -5, 5, 4, 0, 0, 5, -4, 0, 0}; }

std::string warnings_of(const std::vector<std::vector<double>>& events) {
  const testing::Warnings log;
  KinematicCheck check;
  for (const auto& event : events) check.inspect(event, {2, {0, 0, 3, 3}}, place);
  return log.text();
}

TEST_CASE("good momenta pass in silence, also when rounded") {
  auto rounded = good_event();
  rounded[8] = 5.000001;
  CHECK(warnings_of({good_event(), rounded}).empty());
}

TEST_CASE("off-shell momenta give one warning") {
  auto event = good_event();
  event[9] = 5;
  event[13] = -5;
  const std::string warnings = warnings_of({good_event(), event, event});
  CHECK(warnings.starts_with("events.txt:8: event 7: particle 3 is off shell"));
  CHECK(std::ranges::count(warnings, '\n') == 1);
}

TEST_CASE("momenta that do not add up give a warning") {
  auto event = good_event();
  event[13] = 4;
  CHECK(warnings_of({event}).find("not conserved (outgoing minus incoming px is 8)") != std::string::npos);
}

TEST_CASE("a decay balances against its one parent") {
  const testing::Warnings log;
  KinematicCheck().inspect(std::vector<double>{10, 0, 0, 0, 5, 0, 0, 5, 5, 0, 0, -5}, {1, {10, 0, 0}}, place);
  CHECK(log.text().empty());
}

TEST_CASE("the order px py pz E is recognised") {
  auto event = good_event();
  for (auto leg = event.begin(); leg != event.end(); leg += 4) std::rotate(leg, leg + 1, leg + 4);
  testing::expect_user_error([&] { warnings_of({event}); },
                             "events.txt:8: event 7: the momenta look like px py pz E");
}

TEST_CASE("a fast decay along z is not taken for the order px py pz E") {
  const testing::Warnings log;
  const std::vector<double> event = {2501, 0, 0, 2499, 1250.5, 50, 0, 1249.5, 1250.5, -50, 0, 1249.5};
  KinematicCheck().inspect(event, {1, {100, 0, 0}}, place);
  CHECK(log.text().empty());
}

TEST_CASE("NaN and infinity are errors that name the event") {
  auto event = good_event();
  CHECK_NOTHROW(require_finite(event, place));
  event[10] = NAN;
  testing::expect_user_error([&] { require_finite(event, place); }, "events.txt:8: event 7: py3 is nan");
  event[4] = INFINITY;
  testing::expect_user_error([&] { require_finite(event, place); }, "E2 is inf");
}

}  // namespace
}  // namespace feynjit
