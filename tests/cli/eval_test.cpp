#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "tests/cli/program.h"

namespace feynjit::testing {
namespace {

/// g g > t t~ for stable tops, from a row of 16 momentum components and alpha_s.
double top_pair_closed_form(const std::vector<double>& row, double mass) {
  const auto dot = [&row](std::size_t a, std::size_t b) {
    return row[4 * a] * row[4 * b] - row[4 * a + 1] * row[4 * b + 1] - row[4 * a + 2] * row[4 * b + 2] -
           row[4 * a + 3] * row[4 * b + 3];
  };
  const double tau1 = dot(0, 2) / dot(0, 1);
  const double tau2 = dot(1, 2) / dot(0, 1);
  const double rho = 2 * mass * mass / dot(0, 1);
  return std::pow(4 * std::numbers::pi * row[16], 2) * (1 / (6 * tau1 * tau2) - 3.0 / 8) *
         (tau1 * tau1 + tau2 * tau2 + rho - rho * rho / (4 * tau1 * tau2));
}

void check_top_pairs(const Workspace& here, const std::string& options, double mass,
                     double tolerance = 1e-12) {
  INFO(options);
  const Rows rows = here.rows(
      "feynjit eval tt.dat --random 5 --zero-t-channel-widths --columns momenta,alpha_s,value " + options);
  REQUIRE(rows.size() == 5);
  for (const auto& row : rows) {
    REQUIRE(row.size() == 18);
    CHECK(row[17] == close_to(top_pair_closed_form(row, mass), tolerance));
  }
}

TEST_CASE("a rescue brings float to its tolerance, and the column error says so") {
  const Workspace here;
  check_top_pairs(here, "--backend interpreter --precision quad", 173);
  check_top_pairs(here, "--backend interpreter --precision float --rescue 1e-12", 173);
  const std::string eval =
      "feynjit eval tt.dat --random 1 --backend interpreter --precision float --columns error";
  CHECK(here.rows(eval).at(0).at(0) > 1e-7);
  CHECK(here.rows(eval + " --rescue 1e-12").at(0).at(0) < 1e-12);
}

TEST_CASE("eval gives the closed form of g g > t t~, whatever the options") {
  const Workspace here;
  for (const char* options : {"", "--backend interpreter", "--diagrams-per-group 1 --fusion split",
                              "--unroll off", "--energy 400 --seed 7"}) {
    check_top_pairs(here, options, 173);
  }
  check_top_pairs(here, "--precision mixed", 173, 1e-6);
  check_top_pairs(here, "--precision float", 173, 1e-3);
}

TEST_CASE("a second run and a changed param card compile nothing") {
  const Workspace here;
  check_top_pairs(here, "", 173);
  const auto entries = here.cache_entries();
  CHECK(!entries.empty());
  check_top_pairs(here, "", 173);
  here.output(R"(feynjit info tt.dat --write-param-card - | sed -E 's/^ *6 +1\.73\S*/6 600/' > heavy.dat)");
  // At this mass the default energy has to rise too.
  check_top_pairs(here, "--param-card heavy.dat", 600);
  CHECK(here.cache_entries() == entries);
}

TEST_CASE("the output does not depend on the number of threads or of events") {
  const Workspace here;
  const std::string one = here.output("feynjit eval tt.dat --random 1e4 --threads 1");
  CHECK(std::ranges::count(one, '\n') == 10000);
  CHECK((here.output("feynjit eval tt.dat --random 10000 --threads 2") == one));
  CHECK((here.output("feynjit eval tt.dat --random 10000 --threads 7") == one));
  CHECK(one.starts_with(here.output("feynjit eval tt.dat --random 3")));
  CHECK(!one.starts_with(here.output("feynjit eval tt.dat --random 3 --seed 2")));
  CHECK(here.output("feynjit eval tt.dat --random 0").empty());
}

TEST_CASE("printed events read back to the same bits, through standard input") {
  const Workspace here;
  const Outcome piped = here.run(
      "feynjit eval tt.dat --random 5000 --columns momenta,alpha_s | feynjit eval tt.dat --events -");
  CHECK(piped.err.empty());
  CHECK((piped.out == here.output("feynjit eval tt.dat --random 5000")));
  CHECK(piped.out.find('e') == std::string_view("1.2345678901234567").size());
}

TEST_CASE("a table without alpha_s takes the param card's") {
  const Workspace here;
  here.write("with.txt", fmt::format("{} alpha_s\n{} 0.118\n", four_legs, top_pair));
  here.write("without.txt", fmt::format("{}\n{}\n", four_legs, top_pair));
  const Rows without = here.rows("feynjit eval tt.dat --events without.txt --columns alpha_s,value");
  CHECK(without.at(0).at(0) == 0.118);
  CHECK(without.at(0).at(1) == close_to(here.rows("feynjit eval tt.dat --events with.txt").at(0).at(0)));
}

TEST_CASE("a subprocess is picked by name, by number, or by a column") {
  const Workspace here;
  here.write("one.txt", top_pair);
  here.write("mixed.txt", fmt::format("subprocess {0}\n2 {1}\n1 {1}\n2 {1}\n", four_legs, top_pair));
  const std::string eval = "feynjit eval pp_tt.dat --events one.txt --subprocess ";
  const std::string gluons = here.output(eval + "1");
  const std::string quarks = here.output(eval + "2");
  CHECK(gluons != quarks);
  CHECK(here.output(eval + "'G  g>T t~'") == gluons);
  CHECK(here.output(eval + "'u u~ > t t~'") == quarks);
  CHECK(here.output("feynjit eval pp_tt.dat --events mixed.txt") == quarks + gluons + quarks);
}

TEST_CASE("the orders add up to the value, and are named on standard error") {
  const Workspace here;
  here.write_card("ew.dat", "u u~ > u u~ QED<=2");
  const std::string command = "feynjit eval ew.dat --random 1 --columns value,orders";
  const std::vector<double> row = here.rows(command).at(0);
  REQUIRE(row.size() == 4);
  CHECK(row[0] == close_to(row[1] + row[2] + row[3]));
  CHECK(contains(here.run(command).err, "column 3 of 3"));
  CHECK(here.run(command + " --quiet").err.empty());
}

TEST_CASE("a bad event is an error that names it, unless the status is asked for") {
  const Workspace here;
  here.write("bad.txt", fmt::format("{0} 0.1\n{0} nan\n{0} 0.1\n", top_pair));
  here.expect_failure("feynjit eval tt.dat --events bad.txt", 2, "bad.txt:2: event 2: alpha_s is nan");
  const Rows rows = here.rows("feynjit eval tt.dat --events bad.txt --columns value,status");
  REQUIRE(rows.size() == 3);
  CHECK(rows[0][1] == 0);
  CHECK(std::isnan(rows[1][0]));
  CHECK(rows[1][1] == 1);
  CHECK(rows[2] == rows[0]);
}

TEST_CASE("an event on a pole is an error that names it") {
  const Workspace here;
  here.write_card("photons.dat", "e+ e- > a a");
  here.write("forward.txt", "5 0 0 5 5 0 0 -5 5 0 0 5 5 0 0 -5\n");
  const std::string command = "feynjit eval photons.dat --events forward.txt";
  here.expect_failure(command, 2, "forward.txt:1: event 1: the value is not finite");
  CHECK(here.output(command + " --columns status") == "2\n");
}

TEST_CASE("momenta that are not the process's are an error with their line and cause, or have a status") {
  const Workspace here;
  const std::string eval = "feynjit eval tt.dat --backend interpreter --events bad.txt";
  const auto expect = [&](std::string_view row, std::string_view cause) {
    // The first event is off by its rounding, which hides no later one.
    here.write(
        "bad.txt",
        fmt::format("216.3 0 0 216.3 216.3 0 0 -216.3 216.3 103.8 0 77.85 216.2 -103.8 0 -77.85\n\n{}\n",
                    row));
    here.expect_failure(eval, 2, fmt::format("bad.txt:3: event 2: {}", cause));
    const Rows rows = here.rows(eval + " --columns value,status");
    CHECK(rows.at(0).at(1) == 0);
    CHECK(std::isnan(rows.at(1).at(0)));
    CHECK(rows.at(1).at(1) == 6);
  };
  expect("216250 0 0 216250 216250 0 0 -216250 216250 103800 0 77850 216250 -103800 0 -77850",
         "the momenta look like MeV");
  expect("0 0 216.25 216.25 0 0 -216.25 216.25 103.8 0 77.85 216.25 -103.8 0 -77.85 216.25",
         "the momenta look like px py pz E");
  expect("216.25 103.8 0 77.85 216.25 -103.8 0 -77.85 216.25 0 0 216.25 216.25 0 0 -216.25",
         "particles 1 and 3 look swapped");
  expect("500 0 0 500 500 0 0 -500 500 300 0 400 500 -300 0 -400", "particle 3 is off shell");
  CHECK(here.rows(eval + " --allow-off-shell").at(1).at(0) > 0);
  here.write("bad.txt", top_pair);
  here.expect_failure(eval + " --set MT=150", 2, "a mass of 173, and the parameters give it a mass of 150");
  here.write("bad.txt", fmt::format("{} alpha_s\n{} 1.2\n", four_legs, top_pair));
  here.expect_failure(eval, 2, "bad.txt:2: event 1: alpha_s is 1.2");
}

TEST_CASE("a table of massless test points is evaluated, and nothing hides in it") {
  const Workspace here;
  const std::string eval = "feynjit eval tt.dat --backend interpreter --events test.txt";
  constexpr std::string_view massless = "500 0 0 500 500 0 0 -500 500 300 0 400 500 -300 0 -400";
  here.write("test.txt", fmt::format("{0}\n{0}\n", massless));
  const Outcome outcome = here.run(eval);
  CHECK(outcome.out == here.output(eval + " --allow-off-shell"));
  CHECK(contains(outcome.err, "no momentum has a mass"));
  here.expect_failure(eval + " --set MT=150", 2, "particle 3 is off shell");
  here.write("test.txt", fmt::format("{}\n{}\n", massless, top_pair));
  here.expect_failure(eval, 2, "test.txt:2: event 2 is not massless");
}

TEST_CASE("a process and --set give what a card and a param card do, in every verb") {
  const Workspace here;
  here.output("feynjit info tt.dat --write-param-card - | sed 's/.*# MT$/6 150/' > light.dat");
  check_top_pairs(here, "--backend interpreter --set mt=160 --set MT=150", 150);
  for (const char* verb : {"eval --random 2 --backend interpreter", "info --parameters", "info --json",
                           "draw", "emit --freeze-parameters", "check --backend interpreter"}) {
    INFO(std::string(verb));
    CHECK((here.output(fmt::format("feynjit {} 'g g > t t~' --model sm --set MT=150", verb)) ==
           here.output(fmt::format("feynjit {} tt.dat --param-card light.dat", verb))));
  }
  for (const char* verb : {"bench --seconds 0.01", "tune --seconds 0.01", "compile"})
    CHECK(
        contains(here.output(fmt::format("feynjit {} 'g g > t t~' --set MT=150 --backend interpreter", verb)),
                 "device"));
  here.output("feynjit umami 'g g > t t~' --set MT=150 -o lib && grep -qa '6 1.500000e+02 # MT' lib/*.so");
  CHECK(here.output("mkfifo url; feynjit serve 'g g > t t~' --set MT=150 --backend interpreter --socket "
                    "socket >url & "
                    "read ready <url; echo $ready; kill $! && wait $!")
            .starts_with("unix:"));
  here.expect_failure("feynjit serve 'g g > t t~' --set MTT=150 --socket socket", 2, "'MTT'");
  here.expect_failure("feynjit serve --set MT=150 --socket socket", 2, "need a CARD");
  CHECK(contains(here.output("feynjit info 'c c~ > h' --model sm-c_mass"), "c c~ > h"));
  here.expect_failure("feynjit info tt.dat --model sm", 2, "a card names its own");
  here.expect_failure("feynjit info tt.dat --set MT", 2, "NAME=VALUE");
  here.expect_failure("feynjit info tt.dat --set MT=heavy", 2, "'heavy' is not a finite number");
  here.expect_failure("feynjit info 'g g > t tt~'", 2, "'tt~'");
}

TEST_CASE("tables and cards may be gzip, and so may what is written") {
  const Workspace here;
  const std::string eval = "feynjit eval --backend interpreter ";
  const std::string values = here.output(eval + "tt.dat --random 2000");
  here.output(
      eval +
      "tt.dat --random 2000 --columns momenta,alpha_s -o e.txt.gz && gzip -t e.txt.gz && gzip -k tt.dat");
  CHECK((here.output(eval + "tt.dat.gz --events e.txt.gz") == values));
  CHECK((here.output(eval + "tt.dat --events - -o v.gz < e.txt.gz && zcat v.gz") == values));
  CHECK(here.output(eval + "tt.dat --random 0 -o none.gz && zcat none.gz").empty());
  CHECK(here.output("feynjit draw tt.dat -o d.html.gz && zcat d.html.gz") ==
        here.output("feynjit draw tt.dat"));
  here.expect_failure("head -c 20000 e.txt.gz | " + eval + "tt.dat --events -", 2,
                      "the compressed file is truncated");
  here.expect_failure(eval + "tt.dat --random 1 -o v.txt.xz", 2, ".xz files are not written");
}

TEST_CASE("-o may be a device, a pipe or a descriptor") {
  const Workspace here;
  const std::string eval = "feynjit eval tt.dat --backend interpreter --random 2";
  const std::string values = here.output(eval);
  CHECK(here.output(eval + " -o /dev/stdout") == values);
  CHECK(here.output(eval + " -o /dev/null").empty());
  CHECK(here.output("mkfifo pipe; cat pipe & " + eval + " -o pipe; wait; test -p pipe") == values);
  CHECK(here.output("echo old > log; " + eval + " -o /dev/fd/3 3>> log; cat log") == "old\n" + values);
  here.expect_failure(eval + " -o /dev/full", 1, "No space left");
  here.expect_failure(eval + " -o .", 2, "this is a folder");
}

TEST_CASE("a run that is stopped leaves the old output, and nothing beside it") {
  const Workspace here;
  // Once the pipe has taken this much, the program is past its first rows.
  CHECK(here.output(fmt::format("mkdir out; echo old > out/v; mkfifo pipe; feynjit eval tt.dat --backend "
                                "interpreter --events pipe -o out/v & "
                                "exec 3> pipe; yes '{}' | head -n 9000 >&3; ls out | wc -l; kill $!; wait "
                                "$!; echo $?; ls out; cat out/v",
                                top_pair)) == "2\n143\nv\nold\n");
}

TEST_CASE("a failed write is noticed") {
  const Workspace here;
  here.expect_failure("feynjit eval tt.dat --random 1 > /dev/full", 1, "cannot write to standard output");
  const Outcome piped = here.run("(feynjit eval tt.dat --random 1e7; echo status $? >&2) | head -n 1");
  CHECK(piped.err == "cannot write to standard output: Broken pipe\nstatus 1\n");
}

}  // namespace
}  // namespace feynjit::testing
