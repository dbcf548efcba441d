#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "tests/cli/madevent_folder.h"

namespace feynjit::testing {
namespace {

using Numbers = std::span<const double>;

double sum(Numbers numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0.0); }

/// The first entry, counted from 1, at which the running sum passes the fraction `random` of the total.
double pick(Numbers weights, double random) {
  std::size_t count = 1;
  while (sum(weights.first(count)) <= random * sum(weights)) ++count;
  return static_cast<double>(count);
}

/// Hands out the columns of a row in turn.
struct Cursor {
  Numbers rest;

  Numbers take(std::size_t count) {
    REQUIRE(count <= rest.size());
    return std::exchange(rest, rest.subspan(count)).first(count);
  }
  double next() { return take(1).front(); }
};

TEST_CASE("weights, helicities and colours are those of cudacpp, in its numbering") {
  const Workspace here;
  here.write_card("ttg.dat", "g g > t t~ g");
  here.output("ln -s '" FEYNJIT_SOURCE_DIR "/tests/data/numbered_gg_ttg' case");
  const Rows wanted = here.rows("tail -n +2 case/selected.txt");
  const Rows found = here.rows(
      "feynjit eval ttg.dat --numbering case --events case/events.txt --columns weighted,helicity,colour");
  REQUIRE(wanted.size() == 12);
  REQUIRE(found.size() == wanted.size());
  for (std::size_t event = 0; event < found.size(); ++event) {
    CHECK(found[event].at(0) == close_to(wanted[event][0], 1e-11));
    CHECK(std::ranges::equal(Numbers(found[event]).subspan(1), Numbers(wanted[event]).subspan(1)));
  }
}

TEST_CASE("each pick and part follows from the whole rows") {
  const MadEventWorkspace here;
  const std::string eval = "feynjit eval tt.dat --numbering P --random 40 --columns ";
  const Rows rows = here.rows(eval +
                              "value,helicity_values,rnd_helicity,helicity,given_helicity,at_helicity,shares,"
                              "channel,weighted,amplitudes,rnd_colour,colour,tags");
  const Rows tags = {{503, 502, 501, 503, 501, 0, 0, 502}, {501, 502, 502, 503, 501, 0, 0, 503}};
  std::set<std::size_t> channels;
  for (const auto& row : rows) {
    Cursor columns{row};
    const double value = columns.next();
    const Numbers by_helicity = columns.take(16);
    CHECK(sum(by_helicity) == close_to(value));
    const double random_helicity = columns.next();
    CHECK(columns.next() == pick(by_helicity, random_helicity));
    const auto given = static_cast<std::size_t>(columns.next());
    CHECK(columns.next() == close_to(by_helicity[given - 1]));

    const Numbers shares = columns.take(3);
    CHECK(sum(shares) == close_to(1));
    const auto channel = static_cast<std::size_t>(columns.next());
    channels.insert(channel);
    CHECK(columns.next() == close_to(value * shares[channel - 1]));

    std::vector<double> by_flow(2);
    for (std::size_t part = 0; const double amplitude : columns.take(64))
      by_flow[part++ / 2 % 2] += amplitude * amplitude;
    // Diagram 1 allows only flow 1, and diagram 3 only flow 2.
    if (channel != 2) by_flow[channel == 1 ? 1 : 0] = 0;
    const double colour = pick(by_flow, columns.next());
    CHECK(columns.next() == colour);
    CHECK(std::ranges::equal(columns.rest, tags.at(static_cast<std::size_t>(colour) - 1)));
  }
  CHECK(channels == std::set<std::size_t>{1, 2, 3});

  const Rows picked = here.rows(eval + "diagram,rnd_diagram,shares");
  REQUIRE(picked.size() == 40);
  for (const auto& row : picked) CHECK(row.at(0) == pick(Numbers(row).subspan(2), row.at(1)));
}

TEST_CASE("the columns of one helicity agree with the parts of the sum") {
  const Workspace here;
  const std::string eval = "feynjit eval tt.dat --backend interpreter --random 9 --columns ";
  const Rows parts = here.rows(eval + "helicity_values");
  const Rows own =
      here.rows(eval + "given_helicity,at_helicity,channel,weighted_at_helicity,shares_at_helicity");
  const Rows drawn = here.rows(eval + "sampled_helicity,sampled,rnd_helicity");
  for (std::size_t event = 0; event < 9; ++event) {
    const auto part = [&](double number) { return parts.at(event).at(static_cast<std::size_t>(number) - 1); };
    const std::vector<double>&row = own.at(event), &other = drawn.at(event);
    CHECK(row[1] == doctest::Approx(part(row[0])).epsilon(1e-11));
    CHECK(row[3] == row[1] * row.at(3 + static_cast<std::size_t>(row[2])));
    CHECK(other[0] == std::floor(16 * other[2]) + 1);
    CHECK(other[1] == doctest::Approx(16 * part(other[0])).epsilon(1e-11));
  }
  here.write("events.txt", top_pair);
  here.expect_failure("feynjit eval tt.dat --events events.txt --columns sampled", 2,
                      "no column 'rnd_helicity'");
  CHECK(here.output("feynjit emit tt.dat --columns at_helicity").find("one_helicity = true") !=
        std::string::npos);
}

TEST_CASE("a table of the random inputs gives the same picks again") {
  const Workspace here;
  const std::string outputs = " --columns weighted,helicity,colour,at_helicity";
  here.write("events.txt", fmt::format("{} alpha_s channel rnd_helicity rnd_colour helicity\n", four_legs));
  here.output(
      "feynjit eval tt.dat --random 9 --columns "
      "momenta,alpha_s,channel,rnd_helicity,rnd_colour,given_helicity "
      ">> events.txt");
  CHECK(here.output("feynjit eval tt.dat --events events.txt" + outputs) ==
        here.output("feynjit eval tt.dat --random 9" + outputs));
}

TEST_CASE("a bad channel, helicity or random number is an error that names its event and line") {
  const Workspace here;
  const std::string eval =
      "feynjit eval tt.dat --events events.txt --columns weighted,helicity,colour,at_helicity";
  const auto expect = [&](std::string_view choices, std::string_view message, double status) {
    here.write("events.txt",
               fmt::format("{0} channel rnd_helicity rnd_colour helicity\n{1} 1 0 1 16\n\n{1} {2}\n",
                           four_legs, top_pair, choices));
    here.expect_failure(eval, 2, fmt::format("events.txt:4: event 2: {}", message));
    if (status == 0) return;
    const Rows rows = here.rows(eval + ",status");
    CHECK(rows.at(0).back() == 0);
    CHECK(rows.at(1).back() == status);
  };
  expect("4 0.5 0.5 1", "4 is not one of the 3 diagrams that are channels", 3);
  expect("1.5 0.5 0.5 1", "channel 1.5 is not a whole number", 0);
  expect("1 0.5 1.25 1", "rnd_colour is 1.25", 4);
  expect("1 nan 0.5 1", "rnd_helicity is nan", 4);
  expect("1 0.5 0.5 17", "helicity 17 is not a number from 1 to 16", 5);

  here.write("events.txt", top_pair);
  here.expect_failure(eval, 2, "the table has no column 'helicity'");
  const std::string ask = "feynjit eval tt.dat --events events.txt --columns ";
  here.expect_failure(ask + "weighted", 2, "the table has no column 'channel'");
  here.expect_failure(ask + "helicity", 2, "the table has no column 'rnd_helicity'");
  here.expect_failure(ask + "diagram", 2, "the table has no column 'rnd_diagram'");
  here.write("events.txt", fmt::format("{} channel rnd_colour\n{} 0 0.5\n", four_legs, top_pair));
  CHECK(here.output(ask + "colour,tags") == "0 0 0 0 0 0 0 0 0\n");
  here.expect_failure(ask + "diagram", 2, "events.txt:2: event 1: it has no channel");
}

TEST_CASE("--all-helicities changes no value") {
  const Workspace here;
  here.write_card("uu.dat", "u u~ > d d~");
  const Rows usual = here.rows("feynjit eval uu.dat --random 3 --backend interpreter");
  const Rows all = here.rows("feynjit eval uu.dat --random 3 --backend interpreter --all-helicities");
  for (std::size_t event = 0; event < 3; ++event)
    CHECK(all.at(event).at(0) == close_to(usual.at(event).at(0)));
}

TEST_CASE("numbering finds the subprocess of a P directory, and writes files that mean the same") {
  const MadEventWorkspace here;
  const std::string report = here.output("feynjit numbering P --write files");
  CHECK(contains(report, "g g > t t~"));
  CHECK(here.output("cat files/diagrams.txt").ends_with("2 3,4:21 | 1 2\n3 2,4:6 | 2\n1 2,3:6 | 1\n"));
  const std::string list = "feynjit info tt.dat --list-numbering";
  CHECK(here.output(list + " --numbering files") == here.output(list + " --numbering P"));
  here.output("feynjit info tt.dat --write-numbering own");
  CHECK(here.output(list + " --numbering own") == here.output(list));
  CHECK(here.output(list + " --numbering P") != here.output(list));
}

TEST_CASE("a numbering that does not fit is an error") {
  const MadEventWorkspace here;
  here.expect_failure("feynjit numbering mg", 2, "expected a MadEvent directory");
  here.expect_failure("feynjit eval pp_tt.dat --random 1 --numbering P", 2, "pick one with --subprocess");
  here.expect_failure("feynjit eval pp_tt.dat --random 1 --numbering P --subprocess 'u u~ > t t~'", 2,
                      "the directory numbers the particles 21 21 6 -6");
  here.expect_failure("sed -i 's|/6/|/5/|' P/configs.inc && feynjit numbering P --write files", 2,
                      "configs.inc:6: ");
  CHECK(here.run("test -e files").status != 0);
  here.expect_failure("sed -i '$d' mg/Cards/proc_card_mg5.dat && feynjit numbering P", 2,
                      "no subprocess with the particles 21 21 6 -6");
}

}  // namespace
}  // namespace feynjit::testing
