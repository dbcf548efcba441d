// `reweight` and `eval` on event files, as a user runs them.
#include <array>

#include <fmt/format.h>

#include "ir/support/text.h"
#include "jit/gpu/device.h"
#include "tests/tools/reweight/bench.h"

namespace feynjit::testing {
namespace {

void check_reference(std::string_view backend) {
  const Bench here;
  const std::string summary = here.output(
      fmt::format("gzip in.lhe && feynjit reweight in.lhe.gz -o out.gz --backend {} --new-param-card new.dat "
                  "--new-param-card old.dat && gunzip < out.gz > out.lhe",
                  backend));
  check_close(here.weights(), ratios(new_values, old_values, sample_weight));
  CHECK(here.weights("rwgt_2") == Numbers(5, sample_weight));
  CHECK(contains(summary, "1.0023"));
  CHECK(contains(here.output("cat out.lhe"),
                 "<weight id='rwgt_1'>set param_card decay 6 12.5 # orig: 1.4915\n"));
  CHECK(here.output("grep -v -e rwgt -e weight out.lhe") == top_pairs());
}

TEST_CASE("MadGraph's weights on the CPU") { check_reference("cpu"); }

TEST_CASE("MadGraph's weights on a GPU") {
  if (jit::gpu::device_count(jit::gpu::Vendor::cuda) == 0) return skip("reweighting: no CUDA card");
  check_reference("cuda");
}

TEST_CASE("eval prints the values of an event file") {
  const Bench here;
  here.write_card("jets.dat", "p p > t t~\nadd process p p > j t~ t");
  check_close(here.values("jets.dat --events in.lhe"), old_values);
  check_close(here.values("in.lhe --events in.lhe --param-card new.dat"), new_values);
  here.write("in.lhe", replaced(top_pairs(), "1.4915", "12.5"));
  check_close(here.values("in.lhe --events in.lhe"), new_values);
  CHECK(contains(here.run("feynjit eval jets.dat --events in.lhe --backend interpreter").err,
                 "in.lhe:31: the banner has WT = 12.5"));
  here.expect_failure("feynjit eval tt.dat --events in.lhe", 2,
                      "in.lhe:42: event 1: g g > t t~ g matches no");
  here.expect_failure("feynjit eval tt.dat --events in.lhe --columns momenta --helicity event", 2,
                      "the value alone");
  here.expect_failure("feynjit eval tt.dat --random 1 --helicity event", 2, "need --events");
}

TEST_CASE("every way to set a parameter, each from the banner's values") {
  const Bench here;
  const std::array ways = {
      "set decay 6 12.5", "set param_card DECAY 6 12.5", "set wt 12.5", "set width t 12.5",
      "new.dat",          "old.dat\nset WT scan:[12.5]", "set ME 0"};
  here.output(
      here.with_card(fmt::format("change helicity False\nlaunch\n{}", fmt::join(ways, "\nlaunch\n"))));
  for (std::size_t way = 1; way < ways.size(); ++way)
    check_close(here.weights(fmt::format("rwgt_{}", way)), ratios(new_values, old_values, sample_weight));
  CHECK(here.weights("rwgt_7") == Numbers(5, sample_weight));

  here.output("feynjit reweight out.lhe -o out.lhe --backend interpreter --new-param-card new.dat");
  CHECK(here.weights("rwgt_8") == here.weights("rwgt_1"));
  here.expect_failure(here.with_card("launch\nset mass 99 1"), 2, "card.dat:2: the model sm has no input");
  here.expect_failure(here.with_card("launch\nset ME 1"), 2, "card.dat:2: Me cannot be set");
  here.expect_failure(here.with_card("launch --rwgt_name=a\nlaunch --rwgt_name=a"), 2,
                      "card.dat:2: there is already");
}

TEST_CASE("an Auto width follows each point of a reweight card") {
  const Bench here;
  const auto width_at = [&here](const char* mass) {
    return here.output(
        fmt::format("feynjit widths --param-card old.dat --particles t --set MZ={} | "
                    "awk '/^DECAY/ {{print $3}}'",
                    mass));
  };
  here.output(
      here.with_card("change helicity False\nlaunch\nset width t Auto\nset MZ scan:[91.188, 150]\n"
                     "launch\nset WT " +
                     width_at("91.188") + "launch\nset WT " + width_at("150")));
  check_close(here.weights("rwgt_1"), here.weights("rwgt_3"));
  check_close(here.weights("rwgt_2"), here.weights("rwgt_4"));
  CHECK(here.weights("rwgt_1") != here.weights("rwgt_2"));
  CHECK(contains(here.output("cat out.lhe"), "set param_card decay 6 Auto # orig: 1.4915"));
}

TEST_CASE("flags stand in for a banner") {
  const Bench here;
  here.write_card("jets.dat", "p p > t t~\nadd process p p > t t~ j");
  here.output("sed -i '/<header>/,/<\\/header>/d' in.lhe");
  const std::string command =
      "feynjit reweight in.lhe -o out.lhe --backend interpreter --new-param-card new.dat";
  here.expect_failure(command, 2, "--process-card");
  here.expect_failure(command + " --process-card jets.dat", 2, "--param-card");
  here.output(command + " --process-card jets.dat --param-card old.dat");
  check_close(here.weights(), ratios(new_values, old_values, sample_weight));
}

TEST_CASE("a banner with an unused model, a foreign path and escaped text") {
  const Bench here;
  here.write("in.lhe", replaced(replaced(replaced(top_pairs(), "<![CDATA[\nimport model sm",
                                                  "\nimport model unused\nimport model /no/such/sm"),
                                         "]]>", ""),
                                " > ", " &gt; "));
  check_close(here.values("in.lhe --events in.lhe"), old_values);
}

TEST_CASE("a failure leaves the output as it was") {
  const Bench here;
  const std::string command =
      "feynjit reweight in.lhe -o out.lhe --backend interpreter --new-param-card new.dat";
  here.write("out.lhe", "before");
  here.expect_failure("ulimit -f 2 && " + command, 1, "out.lhe: cannot write the file");
  const auto expect = [&](std::string_view from, std::string_view to, std::string_view message) {
    here.write("in.lhe", replaced(top_pairs(), from, to));
    here.expect_failure(command, 2, message);
  };
  expect("</event>\n</LesHouchesEvents>\n", "", "event 5: the file is truncated");
  expect("  1 -1    0", " 55 -1    0", "in.lhe:57: event 3: d~ 55 > t t~ matches no subprocess");
  expect("QED<=0", "[QCD]", "in.lhe:9: ");
  expect("DECAY 6 1.4915", "DECAY 6 Auto@NLO", "in.lhe:31: ");
  expect("0.0 = polbeam1", "80 = polbeam1", "use --helicity event");
  expect("<slha>", "<madspin>decay t > w+ b</madspin><slha>", "MadSpin has decayed");
  CHECK(here.output("cat out.lhe*") == "before");
  here.expect_failure("feynjit reweight in.lhe -o out.lhe", 2, "needs --new-param-card");
  here.expect_failure("feynjit reweight in.lhe -o no/out.lhe --new-param-card new.dat", 2, "cannot create");
}

TEST_CASE("legs in any order, and the beams swapped") {
  const Bench here;
  here.generate("u g > t t~ u", "g u > u t~ t", {{2, 1, 4}, {2, -1, 0}, {6, 1, 2}, {21, -1, 1}, {-6, 1, 3}});
  check_close(here.values("in.lhe --events in.lhe"), here.table_values("u g > t t~ u"));
}

TEST_CASE("the process number tells lines apart, and without it they are added") {
  const Bench here;
  const std::vector<Line> lines = {{2, -1, 0}, {-2, -1, 1}, {6, 1, 2}, {-6, 1, 3}};
  const std::string_view process = "u u~ > t t~ QED=0 @4\nadd process u u~ > t t~ QCD=0 @7";
  here.generate("u u~ > t t~", process, lines, 0, 7);
  const Numbers strong = here.table_values("u u~ > t t~ QED=0"),
                weak = here.table_values("u u~ > t t~ QCD=0");
  check_close(here.values("in.lhe --events in.lhe"), weak);
  here.generate("u u~ > t t~", process, lines, 0, 1);
  check_close(here.values("in.lhe --events in.lhe"),
              {strong[0] + weak[0], strong[1] + weak[1], strong[2] + weak[2]});
}

TEST_CASE("a decay chain follows the mothers") {
  const Bench here;
  const std::string_view chain = "u u~ > z z, z > e+ e-", whole = "u u~ > e+ e- e+ e-";
  here.generate(chain, chain,
                {{2, -1, 0},
                 {-2, -1, 1},
                 {23, 2},
                 {23, 2},
                 {-11, 1, 2, 3},
                 {-11, 1, 4, 4},
                 {11, 1, 5, 4},
                 {11, 1, 3, 3}});
  const Numbers values = here.table_values(chain);
  check_close(here.values("in.lhe --events in.lhe"), values);
  // The symmetry factors are 2 and 4, and an event stands for as many labelled ones.
  here.output(here.with_card(fmt::format("change process {}\nlaunch", whole)));
  check_close(here.weights(), ratios(here.table_values(whole), values, 2));
}

TEST_CASE("change process") {
  const Bench here;
  here.generate("u u~ > t t~", "u u~ > t t~", {{2, -1, 0}, {-2, -1, 1}, {6, 1, 2}, {-6, 1, 3}});
  here.output(
      here.with_card("change process u u~ > t t~ QED=2\nlaunch\n"
                     "change process g g > t t~\nchange allow_missing_finalstate True\nlaunch"));
  check_close(here.weights(),
              ratios(here.table_values("u u~ > t t~ QED=2"), here.table_values("u u~ > t t~")));
  CHECK(here.weights("rwgt_2") == Numbers(3, 0));
  here.expect_failure(here.with_card("change process g g > t t~\nlaunch"), 2,
                      "event 1: u u~ > t t~ matches no");
  here.expect_failure(here.with_card("\nchange process u u~ > t tt\nlaunch"), 2, "card.dat:2: ");
}

TEST_CASE("change model") {
  const Bench here;
  here.output(here.with_card("change helicity False\nlaunch\nset WT 0\nchange model sm-no_widths\nlaunch"));
  check_close(here.weights("rwgt_2"), here.weights());
  CHECK(here.weights()[3] != close_to(sample_weight, 1e-5));
}

TEST_CASE("a coupling that each point switches on or off plans once") {
  const Bench here;
  here.generate("b b~ > t t~", "b b~ > t t~ QED=2", {{5, -1, 0}, {-5, -1, 1}, {6, 1, 2}, {-6, 1, 3}});
  here.output("sed -i '/yukawa/,/DECAY/s/^  6 173/  6 0/' in.lhe");
  const Outcome outcome = here.run(here.with_card("launch\nset ymt 173\nset WZ 0\nlaunch") + " -v");
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.err, "planning"));
  CHECK(outcome.err.find("planning") == outcome.err.rfind("planning"));
}

TEST_CASE("an old value of zero is an error") {
  const Bench here;
  here.generate("b b~ > t t~", "b b~ > h > t t~", {{5, -1, 0}, {-5, -1, 1}, {6, 1, 2}, {-6, 1, 3}});
  here.output("sed -i '/yukawa/,/DECAY/s/^  6 173/  6 0/' in.lhe");
  here.expect_failure(here.with_card("launch\nset ymt 173"), 2, "event 1: its old value is 0");
}

TEST_CASE("a polarised process is evaluated in the partonic frame, or in the run card's") {
  const Bench here;
  const std::vector<Line> lines = {{2, -1, 0}, {-2, -1, 1}, {23, 1, 2}, {25, 1, 3}};
  here.generate("u u~ > z h", "u u~ > z{0} h", lines, 1.5);
  const Numbers at_rest = here.table_values("u u~ > z{0} h");
  check_close(here.values("in.lhe --events in.lhe"), at_rest);
  CHECK(here.values("in.lhe --events in.lhe --frame file")[0] != close_to(at_rest[0], 1e-3));
  here.output("sed -i 's/1, 2 = me_frame/[3, 4] = me_frame/' in.lhe");
  check_close(here.values("in.lhe --events in.lhe"), at_rest);
  here.output("sed -i 's/\\[3, 4]/3/' in.lhe");
  CHECK(here.values("in.lhe --events in.lhe")[0] != close_to(at_rest[0], 1e-3));
}

TEST_CASE("an event's own helicity") {
  const Bench here;
  const std::string_view polarised = "g{L} g{R} > t{L} t~{R}";
  std::vector<Line> lines = {{21, -1, 0, 0, -1}, {21, -1, 1, 0, 1}, {-6, 1, 3, 1, 1}, {6, 1, 2, 1, -1}};
  const auto expected = [&](std::string_view process) {
    return ratios(here.table_values(process, "--param-card new.dat"),
                  here.table_values(process, "--param-card old.dat"));
  };
  here.generate("g g > t t~", "g g > t t~", lines, 1.5);
  // The polarised process does not average over the four states of the beams.
  check_close(ratios(here.table_values(polarised), here.values("in.lhe --events in.lhe --helicity event")),
              Numbers(3, 4));
  const std::string command = here.with_card("launch\nset WT 12.5");
  here.output(command);
  check_close(here.weights(), expected(polarised));
  here.output(command + " --helicity sum --frame partonic");
  check_close(here.weights(), expected("g g > t t~"));

  lines[3].helicity = 9;
  here.generate("g g > t t~", "g g > t t~", lines, 1.5);
  here.output(command);
  check_close(here.weights(), expected("g g > t t~"));
  lines[3].helicity = 0;
  here.generate("g g > t t~", "g g > t t~", lines);
  here.expect_failure(command, 2, "event 1: g g > t~ t can't have the helicities -1 1 1 0");
}

TEST_CASE("a decay's helicities are those in its parent's rest frame") {
  const Bench here;
  here.generate("t > w+ b", "t > w+ b", {{6, -1, 0, 0, 1}, {24, 1, 1, 1, 0}, {5, 1, 2, 1, -1}}, -2);
  check_close(
      ratios(here.table_values("t{R} > w+{0} b{L}"), here.values("in.lhe --events in.lhe --helicity event")),
      Numbers(3, 2));
}

TEST_CASE("a change to polarised processes splits the weight") {
  const Bench here;
  here.generate("u u~ > z z", "u u~ > z z",
                {{2, -1, 0, 0, -1}, {-2, -1, 1, 0, 1}, {23, 1, 2, 1, 1}, {23, 1, 3, 1, 0}}, 1);
  here.output(
      here.with_card("change process u u~ > z{0} z{T}\nlaunch\nchange process u u~ > z{0} z{0}\nlaunch"));
  check_close(here.weights(), Numbers(3, 1));
  check_close(here.weights("rwgt_2"), Numbers(3, 0));
}

}  // namespace
}  // namespace feynjit::testing
