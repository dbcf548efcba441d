#include <nlohmann/json.hpp>

#include "tests/cli/program.h"

namespace feynjit::testing {

TEST_CASE("widths reports in JSON, for a card without a process too") {
  const Workspace here;
  here.write("model.dat", "import model sm\n");
  const auto report = nlohmann::json::parse(
      here.output("feynjit widths model.dat --particles '6, w-,t' --width-bodies 2 --json"));
  REQUIRE(report["particles"].size() == 2);
  const auto& top = report["particles"][0];
  CHECK(top["pdg"] == 6);
  // From MadGraph5_aMC 3.1.1.
  CHECK(top["width"].get<double>() == close_to(1.49147214391139));
  CHECK(top["channels"][0]["products"] == std::vector{24, 5});
  CHECK(top["channels"][0]["branching_ratio"] == 1);
  CHECK(report["particles"][1]["channels"].size() == 5);
  CHECK(nlohmann::json::parse(here.output("feynjit widths --json"))["particles"].size() == 4);
}

TEST_CASE("Auto in each spelling gives what the card with the decay tables gives") {
  const Workspace here;
  here.write("card.dat", "generate e+ e- > w+ b t~\nlaunch\nset width t auto\nset mt 180\n");
  here.output("feynjit widths card.dat --apply-launch --particles t --write-param-card numbers.dat");
  CHECK(contains(here.output("cat numbers.dat"), "# w+ b, "));
  here.output("feynjit info card.dat --apply-launch --write-param-card auto.dat");
  CHECK(contains(here.output("cat auto.dat"), "DECAY   6 Auto"));
  const std::string eval = "feynjit eval card.dat --backend interpreter --random 2 --energy 370 ";
  const std::string expected = here.output(eval + "--param-card numbers.dat");
  for (const char* words : {"--apply-launch", "--param-card auto.dat", "--set WT=AUTO --set MT=180"})
    CHECK(here.output(eval + words) == expected);
  CHECK(here.output(eval + "--set MT=180") != expected);
  CHECK(contains(here.output("feynjit info card.dat --set WZ=Auto --particles"), "2.441755"));
}

TEST_CASE("widths refuses what it cannot do, and then writes nothing") {
  const Workspace here;
  here.expect_failure("feynjit widths --particles 99", 2, "has no particle '99'");
  here.expect_failure("feynjit widths --particles t,", 2, "--particles: the value is empty");
  here.expect_failure("feynjit widths --width-bodies 4", 2, "is not 2, 3 or auto");
  here.expect_failure("feynjit widths --set MT=Auto", 2, "only a width can be Auto");
  here.expect_failure("feynjit widths --set WT=Auto@NLO", 2, "needs loops");
  here.expect_failure("feynjit widths --set MH=60 --set ymb=0.01 --set ymtau=0.01 -o out.dat", 2,
                      "such as h > g g");
  CHECK(here.run("test -e out.dat").status != 0);
}

}  // namespace feynjit::testing
