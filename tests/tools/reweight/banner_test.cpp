// Banners of real productions: their process cards, run cards and param cards.
#include <algorithm>
#include <utility>

#include "ir/support/text.h"
#include "tests/tools/reweight/bench.h"

namespace feynjit::testing {
namespace {

void add_to_run_card(const Bench& here, std::string_view line) {
  here.write("in.lhe",
             replaced(here.output("cat in.lhe"), "</MGRunCard>", fmt::format("{}\n</MGRunCard>", line)));
}

TEST_CASE("what MadGraph ignored in a banner is ignored") {
  const Bench here;
  here.write("in.lhe", replaced(top_pairs(), "import model sm",
                                "\x1B[1;31m# hello\x1B[0m\nimport model sm -no_widths"));
  check_close(here.values("in.lhe --events in.lhe"), old_values);
  CHECK(contains(here.run(here.with_card("launch")).err, "-no_widths"));
}

TEST_CASE("a banner's record of its session asks for nothing") {
  const Bench here;
  const std::string session =
      "\x1B[1;3\\\n1m#* a development version *\n\x1B[0mset ignore_six_quark_processes u d\n"
      "import model sm\ncompute_widths t";
  here.write("in.lhe", replaced(replaced(top_pairs(), "import model sm", session), "]]>",
                                "output\nlaunch\nset WT 7\n]]>"));
  const Outcome outcome = here.run(here.with_card("change helicity False\nlaunch\nset WT 12.5"));
  CHECK(outcome.err == "");
  check_close(here.weights(), ratios(new_values, old_values, sample_weight));

  // As an XML library writes the card back.
  const std::string escaped = replaced(replaced(top_pairs(), "<![CDATA[", "&#x1B;[1m# &quot; &"), "]]>", "");
  here.write("in.lhe", replaced(replaced(escaped, " > ", " &#62; "), "QED<=", "QED&lt;="));
  check_close(here.values("in.lhe --events in.lhe"), old_values);
}

TEST_CASE("the real emissions of an NLO process") {
  const Bench here;
  const std::string command = here.with_card("change mode LO\nlaunch\nset WZ 300") + " --set WZ=300";
  const auto check = [&](std::string_view banner, std::string_view real, const std::vector<int>& codes) {
    INFO(banner);
    std::vector<Line> lines;
    for (int leg = 0; leg < std::ssize(codes); ++leg) lines.push_back({codes[leg], leg < 2 ? -1 : 1, leg});
    here.generate(real, banner, lines);
    here.output(command);
    check_close(here.weights(), ratios(here.table_values(real, "--set WZ=300"), here.table_values(real)));
    check_close(here.weights("rwgt_2"), here.weights());
    CHECK(here.weights()[0] != close_to(1, 1e-5));
  };
  check("u u~ > e+ e- QCD=0 QED=2 [QCD]", "g u > e+ e- u", {21, 2, -11, 11, 2});
  check("u u~ > z > e+ e- aS=0 aEW=2 [ real = QCD ] @3", "u u~ > z > e+ e- g", {2, -2, -11, 11, 21});
  check("u u~ > t{L} t~ / a QCD==0 [QCD]", "u u~ > t{L} t~ g / a QCD=1", {2, -2, 6, -6, 21});
  check("u u~ > ta+ ta- $$ a WEIGHTED=4 [QCD QED]", "u u~ > ta+ ta- a $$ a", {2, -2, -15, 15, 22});
  check("u u~ > e+ e- [LOonly=QCD]", "u u~ > e+ e-", {2, -2, -11, 11});
  CHECK(here.run("feynjit reweight in.lhe -o out.lhe --backend interpreter --set WZ=300").status == 0);
}

TEST_CASE("an NLO sample needs `change mode LO`") {
  const Bench here;
  const std::string launch = "change helicity False\nlaunch\nset WT 12.5\n";
  const std::string one_line = replaced(replaced(top_pairs(), "QED<=0 @0", "[QCD] @0"), "add process", "#");
  here.write("in.lhe", one_line);
  for (const std::string& card : {launch, "change mode NLO\n" + launch, "launch\nchange mode LO\n" + launch})
    here.expect_failure(here.with_card(card), 2, "in.lhe:9: this process is of next-to-leading order");
  here.expect_failure("feynjit eval in.lhe --events in.lhe", 2, "`change mode LO`");

  CHECK(contains(here.run(here.with_card("change mode LO\n" + launch)).err, "weights are of leading order"));
  check_close(here.weights(), ratios(new_values, old_values, sample_weight));
  CHECK(contains(here.output("cat out.lhe"), "# this weight is of leading order\n</weight>"));

  // In a merged sample, the real emission of one line is the Born process of the next.
  here.write("in.lhe", replaced(replaced(top_pairs(), "QED<=0 @0", "[QCD] @0"), "j @1", "j [QCD] @1"));
  here.output(here.with_card("change mode LO\n" + launch +
                             "change process p p > t t~ [QCD]\nchange process p p > t t~ j [QCD] --add\n" +
                             launch));
  check_close(here.weights(), ratios(new_values, old_values, sample_weight));
  check_close(here.weights("rwgt_2"), here.weights());

  here.write("in.lhe", replaced(one_line, "[QCD]", "[noborn=QCD]"));
  here.expect_failure(here.with_card("change mode LO\n" + launch), 2, "in.lhe:9: ");
}

TEST_CASE("an excluded resonance follows the run card's bwcutoff") {
  const Bench here;
  // The events' mass of 1000 GeV is 372 widths from the pole.
  here.generate("u u~ > e+ e-", "u u~ > e+ e- $ z", {{2, -1, 0}, {-2, -1, 1}, {-11, 1, 2}, {11, 1, 3}});
  const Numbers whole = here.table_values("u u~ > e+ e-"), photon = here.table_values("u u~ > e+ e- / z");
  check_close(here.values("in.lhe --events in.lhe"), whole);
  add_to_run_card(here, " 4d2 = BWcutoff ! (M+/-bwcutoff*Gamma)");
  check_close(here.values("in.lhe --events in.lhe"), photon);
  check_close(here.values("in.lhe --events in.lhe --bwcutoff 15"), whole);
  // The window moves with the width: at 2.6 GeV it still holds the events, and at 2 GeV it does not.
  const std::string command = here.with_card("launch\nset WZ 2.6\nlaunch\nset WZ 2");
  const Numbers narrow = here.table_values("u u~ > e+ e-", "--set WZ=2");
  here.output(command);
  check_close(here.weights(), Numbers(3, 1));
  check_close(here.weights("rwgt_2"), ratios(narrow, photon));
  here.output(command + " --bwcutoff 15");
  check_close(here.weights("rwgt_2"), ratios(narrow, whole));
  add_to_run_card(here, "wide = bwcutoff");
  here.expect_failure(command, 2, "in.lhe:10: expected a number for bwcutoff, and found 'wide'");
}

TEST_CASE("a peak that MadEvent has widened must stay as it is") {
  const Bench here;
  here.generate("b b~ > t t~", "b b~ > h > t t~",
                {{5, -1, 0}, {-5, -1, 1}, {25, 2}, {6, 1, 2, 3}, {-6, 1, 3, 3}});
  here.output(here.with_card("launch\nset WH 1e-5"));
  here.output("sed -i 's/DECAY 25.*/DECAY 25 1e-5/' in.lhe");
  here.output(here.with_card("launch\nset ymt 346"));
  check_close(here.weights(), Numbers(3, 4));
  const std::string_view message = "the resonance h, but MadEvent drew its peak with a width of 0.000125";
  here.expect_failure(here.with_card("launch\nset MH 125.001"), 2, message);
  here.expect_failure(here.with_card("launch\nset WH 2e-5"), 2, message);
  add_to_run_card(here, "1e-12 = small_width_treatment");
  here.output(here.with_card("launch\nset WH 2e-5"));
}

TEST_CASE("polarised beams need each event's helicities") {
  const Bench here;
  std::vector<Line> lines = {{-11, -1, 0, 0, 1}, {11, -1, 1, 0, -1}, {-13, 1, 2, 1, 1}, {13, 1, 3, 1, -1}};
  const std::string command = here.with_card("launch\nset WZ 200");
  here.generate("e+ e- > mu+ mu-", "e+ e- > mu+ mu-", lines);
  add_to_run_card(here, "-80 = polbeam2");
  here.output(command);
  const std::string_view polarised = "e+{R} e-{L} > mu+{R} mu-{L}";
  check_close(here.weights(),
              ratios(here.table_values(polarised, "--set WZ=200"), here.table_values(polarised)));
  here.expect_failure(command + " --helicity sum", 2, "in.lhe:9: the run card's polbeam2 polarises a beam");

  lines[3].helicity = 9;
  here.generate("e+ e- > mu+ mu-", "e+ e- > mu+ mu-", lines);
  add_to_run_card(here, "eva = pdlabel1");
  here.expect_failure(command, 2, "event 1: it lacks a helicity, and the run card's pdlabel1 polarises");
}

TEST_CASE("a new model's further inputs take its defaults") {
  const Bench here;
  here.generate("u d~ > w+ z", "u d~ > w+ z", {{2, -1, 0}, {-1, -1, 1}, {24, 1, 2}, {23, 1, 3}});
  const Outcome outcome = here.run(here.with_card("change model sm-ckm\nlaunch\nlaunch\nset lamWS 0"));
  CHECK(contains(outcome.err, "lamWS"));
  CHECK(outcome.err.find("lamWS") == outcome.err.rfind("lamWS"));
  here.write("ckm.dat", "import model sm-ckm\ngenerate u d~ > w+ z\n");
  check_close(here.weights(),
              ratios(here.values("ckm.dat --events table.txt"), here.table_values("u d~ > w+ z")));
  CHECK(here.weights()[0] < 0.97);
  check_close(here.weights("rwgt_2"), Numbers(3, 1));
}

TEST_CASE("a new param card can't move what the restriction has removed") {
  const Bench here;
  here.output("sed 's/^Block yukawa/&\\n 4 1.4/' old.dat > charm.dat");
  here.expect_failure("feynjit reweight in.lhe -o out.lhe --new-param-card charm.dat", 2,
                      "charm.dat:12: ymc");
  here.expect_failure(here.with_card("launch\ncharm.dat"), 2, "charm.dat:12: ymc");
  here.expect_failure(here.with_card("change process p p > t t~\nlaunch\ncharm.dat"), 2, "charm.dat:12: ymc");
  here.expect_failure("ls out.lhe", 2, "out.lhe");
}

TEST_CASE("a param card is forgiven a removed parameter only beside its own process card") {
  const Bench here;
  here.output("sed -i 's/^Block yukawa/&\\n 4 1.4/' in.lhe old.dat");
  const std::string command = here.with_card("change helicity False\nlaunch\nset WT 12.5");
  CHECK(contains(here.run(command).err, "the restriction holds"));
  check_close(here.weights(), ratios(new_values, old_values, sample_weight));
  here.expect_failure(command + " --process-card 'p p > t t~'", 2, "in.lhe:28: ymc");
  here.expect_failure(command + " --param-card old.dat", 2, "old.dat:12: ymc");
}

TEST_CASE("a new param card can't move a mass that the model computes") {
  const Bench here;
  const std::string command =
      "feynjit reweight in.lhe -o out.lhe --backend interpreter --new-param-card w.dat";
  here.output("sed 's/^Block mass/&\\n 24 81/' old.dat > w.dat");
  here.expect_failure(command, 2,
                      "w.dat:2: MW (mass 24) is computed from other parameters, which give 80.419");
  // Whoever edits an input leaves that line as it was, in the events' card or in the model's.
  here.output("sed -i 's/^Block mass/&\\n 24 81/' in.lhe && " + command);
  here.output("sed 's/^Block mass/&\\n 24 80.419002/; s/132.507/128/' old.dat > w.dat && " + command);
  CHECK(here.weights() == Numbers(5, sample_weight));
}

TEST_CASE("--set is one more weight, and the process may stand on the command line") {
  const Bench here;
  here.output(
      "feynjit reweight in.lhe -o out.lhe --backend interpreter --new-param-card old.dat --set wt=12.5 "
      "--set MH=100");
  check_close(here.weights("rwgt_2"), ratios(new_values, old_values, sample_weight));
  check_close(here.values("in.lhe --events in.lhe --set WT=12.5"), new_values);
  here.expect_failure("feynjit reweight in.lhe -o out.lhe --set WT=2 --model sm", 2, "--model");
  here.expect_failure("feynjit eval in.lhe --events in.lhe --model sm", 2, "--model");

  here.generate("u u~ > t t~", "u u~ > t t~", {{2, -1, 0}, {-2, -1, 1}, {6, 1, 2}, {-6, 1, 3}});
  here.output(
      "feynjit reweight in.lhe -o out.lhe --backend interpreter --set WZ=300 --model sm "
      "--process-card 'u u~ > t t~ QCD=0'");
  check_close(here.weights(), ratios(here.table_values("u u~ > t t~ QCD=0", "--set WZ=300"),
                                     here.table_values("u u~ > t t~ QCD=0")));
}

TEST_CASE("Drell-Yan with five flavours and up to four jets, from its own banner") {
  const Bench here;
  const std::vector<std::pair<std::string, std::vector<int>>> subprocesses = {
      {"b b~ > e+ e-", {5, -5, -11, 11}},
      {"g c > ta+ ta- c", {21, 4, -15, 15, 4}},
      {"u~ u > mu+ mu- g g", {-2, 2, -13, 13, 21, 21}},
      {"b s > e+ e- b g s", {5, 3, -11, 11, 5, 21, 3}},
      {"u b~ > mu+ mu- d u b~ d~", {2, -5, -13, 13, 1, 2, -5, -1}}};
  const std::string_view banner =
      "p p > lp lm @0\nadd process p p > lp lm j @1\nadd process p p > lp lm j j @2\n"
      "add process p p > lp lm j j j @3\nadd process p p > lp lm j j j j @4";
  std::string header, events;
  Numbers expected;
  for (int jets = 0; const auto& [process, codes] : subprocesses) {
    std::vector<Line> lines;
    for (int leg = 0; leg < std::ssize(codes); ++leg) lines.push_back({codes[leg], leg < 2 ? -1 : 1, leg});
    here.generate(process, banner, lines, 0.5, jets++, "sm-no_b_mass");
    const std::string file = here.output("grep -v '</LesHouchesEvents>' in.lhe");
    header = file.substr(0, file.find("<event>"));
    events += file.substr(header.size());
    const Numbers weights = ratios(here.values("drawn.dat --events table.txt --set aEWM1=128"),
                                   here.values("drawn.dat --events table.txt"));
    expected.insert(expected.end(), weights.begin(), weights.end());
  }
  header = replaced(replaced(header, "generate", "define lp = e+ mu+ ta+\ndefine lm = e- mu- ta-\ngenerate"),
                    "5 4.7", "5 0");
  here.write("in.lhe", header + events + "</LesHouchesEvents>\n");
  here.write("card.dat", "launch\nset aEWM1 128\n");
  const Outcome outcome =
      here.run("feynjit reweight in.lhe -o out.lhe --reweight-card card.dat --frame file -v");
  INFO(outcome.err);
  check_close(here.weights(), expected);
  const auto plans = [](std::string_view line) { return contains(line, "planning"); };
  CHECK(std::ranges::count_if(split_lines(outcome.err), plans) == std::ssize(subprocesses));
}

}  // namespace
}  // namespace feynjit::testing
