// Events whose momenta or alpha_s are unusual, and weights that would need other momenta.
#include "tests/tools/reweight/bench.h"

namespace feynjit::testing {
namespace {

constexpr const char* usual_command =
    "feynjit reweight in.lhe -o out.lhe --backend interpreter --new-param-card new.dat";

/// Runs awk's `statements` on each particle of in.lhe, whose px, py, pz and E are $7 to $10.
void edit_particles(const Bench& here, std::string_view statements, int digits = 17) {
  here.output(
      fmt::format("awk -v CONVFMT=%.{0}g -v OFMT=%.{0}g 'NF == 13 && $2 ~ /^-?1$/ {{ {1} }} 1' in.lhe > "
                  "edited && mv edited in.lhe",
                  digits, statements));
}

TEST_CASE("a new mass for an external particle is refused") {
  const Bench here;
  here.expect_failure(here.with_card("launch\nlaunch --rwgt_name=m\nset MT scan:[173, 172.5]"), 2,
                      "card.dat:2: the weight m_1 changes the mass of the external t from 173 to 172.5");
  here.expect_failure(here.with_card("launch\nset MT 600") + " --allow-off-shell", 2, "from 173 to 600");
  here.output("sed -i '1,/sminputs/s/6 173/6 170/' new.dat");
  here.expect_failure(usual_command, 2, "new.dat: the weight rwgt_1 changes the mass of the external t");
  here.expect_failure("ls out.lhe", 2, "out.lhe");
  // Neither a rounded mass nor that of a particle which the events lack is such a change.
  here.output(here.with_card("launch\nset MT 173.0001\nset MB 4\nset MH 300"));
  CHECK(here.weights().at(2) == close_to(sample_weight, 1e-5));

  here.generate("u d~ > w+ h", "u d~ > w+ h", {{2, -1, 0}, {-1, -1, 1}, {24, 1, 2}, {25, 1, 3}});
  here.expect_failure(here.with_card("launch\nset aEWM1 128"), 2, "the mass of the external w+ from 80.419");
  here.generate("b b~ > z h", "b b~ > z h", {{5, -1, 0}, {-5, -1, 1}, {23, 1, 2}, {25, 1, 3}});
  here.expect_failure(here.with_card("change model sm-no_b_mass\nlaunch"), 2, "the external b from 4.7 to 0");
}

TEST_CASE("any event with bad momenta is an error") {
  const Bench here;
  here.write("in.lhe", replaced(top_pairs(), "+1.6758409080e+02", "+2.6758409080e+02"));
  for (const std::string options : {"", " --helicity event", " --allow-off-shell"}) {
    here.expect_failure(usual_command + options, 2,
                        "in.lhe:64: event 4: in g u~ > t t~ u~, momentum is not conserved");
  }
  here.expect_failure("feynjit eval in.lhe --events in.lhe --backend interpreter -o values", 2,
                      "in.lhe:64: event 4: ");

  // The particles are counted as the file has them.
  here.generate("u g > t t~ u", "g u > t t~ u", {{2, -1, 0}, {21, -1, 1}, {2, 1, 2}, {6, 1, 4}, {-6, 1, 3}});
  here.expect_failure(usual_command, 2, "event 1: in u g > u t t~, particles 3 and 4 look swapped");
  here.output(usual_command + std::string(" --allow-off-shell"));
  CHECK(here.weights().size() == 3);

  here.write("in.lhe", top_pairs());
  edit_particles(here, "for (i = 7; i <= 10; ++i) $i *= 1000");
  here.expect_failure(usual_command, 2, "event 1: in g g > t t~ g, the momenta look like MeV");
  CHECK(here.weights().size() == 3);
}

TEST_CASE("rounded momenta, and light particles with a mass, are fine") {
  const Bench here;
  const std::vector<Line> lines = {{21, -1, 0}, {21, -1, 1}, {6, 1, 2}, {-6, 1, 3}};
  const std::string command = here.with_card("launch\nset WT 12.5");
  here.generate("g g > t t~", "g g > t t~", lines, 3);
  here.output(command);
  const Numbers exact = here.weights();
  edit_particles(here, "for (i = 7; i <= 10; ++i) $i = sprintf(\"%.6e\", $i)");
  CHECK(here.run(command).err.empty());
  for (std::size_t event = 0; event < exact.size(); ++event)
    CHECK(here.weights().at(event) == close_to(exact[event], 1e-4));

  // The momenta are those of a b quark of 4.7 GeV and a tau, and the process has a massless quark and muon.
  here.generate("b g > ta+ ta- b", "d g > mu+ mu- d",
                {{1, -1, 0}, {21, -1, 1}, {-13, 1, 2}, {13, 1, 3}, {1, 1, 4}}, 1);
  const Outcome outcome = here.run(here.with_card("launch\nset WH 1"));
  CHECK(outcome.status == 0);
  CHECK(outcome.err.empty());
  CHECK(here.weights() == Numbers(3, 1));
}

TEST_CASE("an event without an alpha_s takes the old param card's, on both sides of a weight") {
  const Bench here;
  here.write("in.lhe", replaced(replaced(top_pairs(), "1.05887600e-01", "0"), "1.17021500e-01", "-1"));
  const Numbers values = here.values("in.lhe --events in.lhe");
  CHECK(values.at(1) == close_to(old_values[1] * std::pow(0.118 / 0.1058876, 2), tolerance));
  CHECK(values.at(2) == close_to(old_values[2] * std::pow(0.118 / 0.1170215, 2), tolerance));
  const Outcome outcome = here.run(
      here.with_card("change process p p > t t~\nchange process p p > t t~ j --add\nlaunch\nset aS 0.2"));
  CHECK(contains(outcome.err, "in.lhe:50: event 2: alpha_s is 0, so the param card's 0.118 serves"));
  CHECK(outcome.err.find("serves") == outcome.err.rfind("serves"));
  check_close(here.weights(), Numbers(5, sample_weight));
}

}  // namespace
}  // namespace feynjit::testing
