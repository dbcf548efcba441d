#include "ir/cards/run_card.h"

#include "tests/support/testing.h"

namespace feynjit {
namespace {

using testing::expect_user_error;

TEST_CASE("a run card gives its entries by name, however it was saved") {
  const RunCard card(
      "\xEF\xBB\xBF-80\t= PolBeam1\r\n"
      "# 50 = polbeam2\r\n"
      " 15 = bwcutoff ! (M+/-bwcutoff*Gamma), 0 = none\r\n"
      "     ! 0: a comment that goes on, 1 = nhel\r"
      "\xC2\xA0"
      "1d-4\xC2\xA0=\xC2\xA0small_width_treatment\xC2\xA0# edited\n"
      "5=bwcutoff\n"
      "10k = nevents\n91/2*3 = scale\n'lhapdf' = pdlabel\n[3, 4] = me_frame\n['--mur=1,2'] = arguments\n",
      {"card"});
  CHECK(card.number("polbeam1") == -80);
  CHECK(!card.number("polbeam2"));
  CHECK(!card.number("nhel"));
  CHECK(card.number("small_width_treatment") == 1e-4);
  CHECK(card.number("bwcutoff") == 5);
  CHECK(card.where("bwcutoff").line == 6);
  CHECK(card.number("nevents") == 10000);
  CHECK(card.number("scale") == 136.5);
  CHECK(card.text("pdlabel") == "lhapdf");
  CHECK(card.integers("me_frame") == std::vector{3, 4});
  CHECK(card.text("arguments") == "['--mur=1,2']");
}

TEST_CASE("a run card's bad value is refused with its line, once it is asked for") {
  const RunCard card("-80,5 = polbeam1\n = bwcutoff\n1/0 = scale\n[1, z] = me_frame\n", {"banner", 100});
  expect_user_error([&] { static_cast<void>(card.number("polbeam1")); },
                    "banner:100: expected a number for polbeam1, and found '-80,5'");
  expect_user_error([&] { static_cast<void>(card.number("bwcutoff")); }, "banner:101");
  expect_user_error([&] { static_cast<void>(card.number("scale")); }, "banner:102");
  expect_user_error([&] { static_cast<void>(card.integers("me_frame")); }, "banner:103: expected whole");
}

}  // namespace
}  // namespace feynjit
