#include <fmt/core.h>

#include "tests/cli/program.h"

namespace feynjit::testing {
namespace {

TEST_CASE("a mistyped particle") {
  const Workspace here;
  here.write_card("typo.dat", "g g > t tt~");
  here.expect_failure("feynjit eval typo.dat --random 1", 2, "typo.dat:2: ");
  here.expect_failure("feynjit info typo.dat", 2, "'tt~'");
}

TEST_CASE("a missing parameter") {
  const Workspace here;
  here.output("feynjit info tt.dat --write-param-card - | grep -vi '# *MZ' > short.dat");
  const Outcome outcome = here.run("feynjit eval tt.dat --random 1 --param-card short.dat");
  INFO(outcome.err);
  CHECK(outcome.status == 2);
  CHECK(outcome.err.starts_with("short.dat:"));
  CHECK(contains(outcome.err, "MZ"));
}

TEST_CASE("a process with no diagrams") {
  const Workspace here;
  here.write_card("none.dat", "g g > e+ e-");
  here.expect_failure("feynjit eval none.dat --random 1", 2, "none.dat:2: ");
  here.expect_failure("feynjit info none.dat", 2, "no diagram");
}

TEST_CASE("a short row of momenta") {
  const Workspace here;
  here.write("short.txt", fmt::format("{}\n{}\n1 2 3 4 5\n", four_legs, top_pair));
  here.expect_failure("feynjit eval tt.dat --events short.txt", 2, "short.txt:3: the row is too short");
}

TEST_CASE("a file that is not there") {
  const Workspace here;
  for (const char* words :
       {"info absent", "eval tt.dat --events absent", "info tt.dat --param-card absent"}) {
    here.expect_failure(fmt::format("feynjit {}", words), 2, "absent: ");
  }
  here.expect_failure("feynjit info tt.dat --model-path absent --model-path .", 2,
                      "'absent' is not a folder");
}

TEST_CASE("a faulty choice of subprocess") {
  const Workspace here;
  const std::string eval = "feynjit eval pp_tt.dat --random 1";
  here.expect_failure(eval, 2, "pp_tt.dat: the card has 9 subprocesses; pick one with --subprocess");
  here.expect_failure(eval, 2, "1  g g > t t~");
  here.expect_failure(eval + " --subprocess 10", 2, "from 1 to 9");
  here.expect_failure(eval + " --subprocess 'g g > b b~'", 2, "no subprocess 'g g > b b~'");
  here.expect_failure(eval + " --subprocess 'g g > t~ t'", 2, "in another order");
}

TEST_CASE("a faulty subprocess column") {
  const Workspace here;
  here.write_card("jets.dat", "g g > t t~\nadd process g g > t t~ g");
  here.write("second.txt", fmt::format("{} subprocess\n{} 2\n", four_legs, top_pair));
  here.expect_failure("feynjit eval tt.dat --events second.txt", 2, "second.txt:2: there is no subprocess 2");
  here.expect_failure("feynjit eval jets.dat --events second.txt", 2, "has 5 particles, but the table has 4");
  here.expect_failure("feynjit eval pp_tt.dat --events second.txt --subprocess 1", 2, "--subprocess picks 1");
  here.expect_failure("feynjit eval pp_tt.dat --events second.txt --columns orders", 2, "of one subprocess");
}

TEST_CASE("input without end, or with no end of work, is refused under a cap on memory") {
#ifdef FEYNJIT_SANITIZE
  skip("a sanitizer cannot run with a cap on the address space");
#else
  const Workspace here;
  const std::string info = "feynjit info --backend interpreter --threads 1 ";
  const std::string eval = "feynjit eval --backend interpreter --threads 1 tt.dat ";
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"echo 'generate p p > 9j j' | " + info + "/dev/stdin", "finding the card's diagrams takes over"},
      {"echo 'generate g g > 9g g' | " + info + "/dev/stdin", "colour flows, would need"},
      {"echo 'generate e+ e- > 9z, z > all all' | " + info + "/dev/stdin", "combinations of particles"},
      {"yes 'add process p p > j j' | " + info + "/dev/stdin", "the limit of 1 MiB"},
      {"yes '6 173' | " + eval + "--random 1 --param-card /dev/stdin", "the limit of 8 MiB"},
      {"yes 1 | tr -d '\\n' | " + eval + "--events -", "the line is longer than the limit"}};
  for (const auto& [command, message] : faults)
    here.expect_failure("ulimit -v 500000; " + command, 2, message);
#endif
}

TEST_CASE("an output that would replace an input") {
  const Workspace here;
  here.write("events.txt", top_pair);
  here.output("feynjit info tt.dat --write-param-card params.dat && ln -s events.txt link");
  here.output("feynjit info tt.dat --write-numbering . && cp '" +
              (source_folder() / "tests/tools/reweight/top_pairs.lhe").string() + "' in.lhe");
  here.write("launch.dat", "launch\nparams.dat\n");
  const std::string before = here.output("cksum *.dat *.txt");
  for (const char* words : {"eval tt.dat --random 1 -o ./tt.dat", "eval tt.dat --events events.txt -o link",
                            "draw tt.dat --param-card params.dat -o params.dat", "tune tt.dat --plot tt.dat",
                            "reweight in.lhe --new-param-card params.dat -o params.dat",
                            "reweight in.lhe --reweight-card launch.dat -o params.dat",
                            "eval tt.dat --random 1 --numbering . -o flows.txt",
                            "eval tt.dat --events - -o events.txt < events.txt"}) {
    here.expect_failure(fmt::format("feynjit {}", words), 2, "which would be lost");
  }
  here.output("feynjit info tt.dat --param-card params.dat --write-param-card params.dat");
  here.output("feynjit info tt.dat --numbering . --write-numbering .");
  CHECK(here.output("cksum *.dat *.txt") == before);
}

TEST_CASE("a banner in place of a process card") {
  const Workspace here;
  here.write("banner.txt", "<LesHouchesEvents version=\"3.0\">\n<header>\n");
  here.expect_failure("feynjit info banner.txt", 2, "banner.txt: this is an event file or its banner");
}

TEST_CASE("an energy below threshold") {
  Workspace().expect_failure("feynjit eval tt.dat --random 1 --energy 300", 2, "threshold");
}

TEST_CASE("faults of usage") {
  const Workspace here;
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "a verb is needed"},
      {"evaluate tt.dat", "'evaluate' is not one of eval|"},
      {"info", "CARD is required"},
      {"info tt.dat --colour", "--colour"},
      {"eval tt.dat", "either --events FILE or --random N"},
      {"eval tt.dat --random 1 --events tt.dat", "either --events FILE or --random N"},
      {"eval tt.dat --events tt.dat --seed 2", "--seed needs --random"},
      {"eval tt.dat --random=-1", "'-1' is not a whole number"},
      {"eval tt.dat --random 1 --energy nan", "'nan' is not a number above zero"},
      {"eval tt.dat --random 1 --columns value,", "'' is not one of value|"},
      {"info tt.dat --threads 0", "from 1 to"},
      {"info tt.dat --diagrams-per-group 0", "from 1 up"},
      {"info tt.dat --backend gpu", "'gpu' is not one of cpu|cuda|hip|interpreter"},
      {"info tt.dat --gpu-arch sm_90", "--gpu-arch needs --backend cuda"},
      {"info tt.dat --backend cuda --device 0,0", "names card 0 twice"},
      {"eval tt.dat --random 1 --rescue 5", "not below 1"},
      {"eval tt.dat --random 1 -o ''", "--output: the value is empty"},
      {"info tt.dat --param-card ''", "--param-card: the value is empty"},
      {"info tt.dat pp_tt.dat", "not expected: pp_tt.dat"},
      {"info tt.dat --particles --write-numbering files", "run `info` twice"},
      {"reweight in.lhe -o out.lhe --subprocess 1", "--subprocess"},
      {"tune tt.dat --plot -", "--plot needs a file"},
      {"compile tt.dat --cpu-arch abacus", "abacus"}};
  for (const auto& [words, message] : faults) here.expect_failure("feynjit " + words, 2, message);
}

}  // namespace
}  // namespace feynjit::testing
