// The parts of the bridge that the Fortran driver's process, g g > t t~, cannot reach.
#include "service/hosts/madevent/run_settings.h"

#include <tuple>

#include "service/hosts/madevent/helicity_sum.h"
#include "tests/support/testing.h"

namespace feynjit::madevent {
namespace {

RunSettings settings_of(const std::string& run_card, const char* drops_poles, const char* chain) {
  const testing::TemporaryFolder folder;
  const Stamp stamp{
      {{"polarised-beams", ""}, {"drops-poles", drops_poles}, {"longest-t-channel-chain", chain}}};
  return read_run_settings(folder.write("run_card.dat", run_card), stamp);
}

TEST_CASE("bwcutoff counts only where the Fortran drops a propagator") {
  CHECK(settings_of("", "1", "0").bwcutoff == 15);
  CHECK(settings_of("5.0 = bwcutoff", "1", "0").bwcutoff == 5);
  CHECK(settings_of("5.0 = bwcutoff", "0", "0").bwcutoff == 0);
}

TEST_CASE("tmin_for_channel is refused where it would change a channel's weight") {
  CHECK_NOTHROW(settings_of("-1.0 = tmin_for_channel", "0", "2"));
  CHECK_NOTHROW(settings_of("-0.1 = tmin_for_channel", "0", "1"));
  testing::expect_user_error([] { settings_of("-0.1 = tmin_for_channel", "0", "2"); },
                             "run_card.dat:1: tmin_for_channel is not supported");
}

TEST_CASE("an interference term has the size of all its helicities, and the sign of the picked one") {
  const HelicitySum sum({1, 1, -1, 1, 1, -1, -1, -1}, 2, {0, 0});
  const std::array parts = {1., 0., -3., 0.};
  for (const auto& [random, value, helicity] :
       {std::tuple{0., 4, 1}, {0.24, 4, 1}, {0.25, -4, 3}, {1., -4, 3}}) {
    CHECK(sum(parts, random).value == value);
    CHECK(sum(parts, random).helicity == helicity);
  }
  CHECK(sum(std::array<double, 4>{}, 0.5).helicity == 0);
}

}  // namespace
}  // namespace feynjit::madevent
