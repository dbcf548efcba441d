#include "service/formats/events/event_reader.h"

#include <algorithm>
#include <cmath>

#include "ir/support/files.h"
#include "tests/support/testing.h"
#include "tests/support/warnings.h"

namespace feynjit {
namespace {

using testing::expect_user_error;

EventChunk read_all(std::string_view text, std::optional<std::size_t> legs = 1) {
  const testing::TemporaryFolder folder;
  EventReader reader(folder.write("events.txt", text), legs);
  EventChunk chunk;
  reader.read(chunk, 1000);
  return chunk;
}

void expect_refusal(std::string_view text, std::string_view message, std::size_t legs = 1) {
  expect_user_error([&] { read_all(text, legs); }, message);
}

TEST_CASE("tables as people save them give the same events") {
  const std::vector<std::pair<std::string, std::string>> tables = {
      {"clean", "E1 px1 py1 pz1 alpha_s\n1.5 2 -3 400 0.118\n5 6 7 8 0.1\n"},
      {"no last line end", "E1 px1 py1 pz1 alpha_s\n1.5 2 -3 400 0.118\n5 6 7 8 0.1"},
      {"CRLF", "E1 px1 py1 pz1 alpha_s\r\n1.5 2 -3 400 0.118\r\n5 6 7 8 0.1\r\n"},
      {"CR", "E1 px1 py1 pz1 alpha_s\r1.5 2 -3 400 0.118\r5 6 7 8 0.1\r"},
      {"byte-order mark", "\357\273\277E1 px1 py1 pz1 alpha_s\n1.5 2 -3 400 0.118\n5 6 7 8 0.1\n"},
      {"tabs", "E1\tpx1\tpy1\tpz1\talpha_s\n1.5\t2\t-3\t400\t0.118\t\n\t5\t6\t7\t8\t0.1\n"},
      {"commas", "E1,px1,py1,pz1,alpha_s\n1.5,2,-3,400,0.118\n5, 6, 7, 8, 0.1,\n,,,,\n"},
      {"semicolons", "sep=;\nE1;px1;py1;pz1;alpha_s\n1.5;2;-3;400;0.118\n5;6;7;8;0.1\n"},
      {"decimal commas and semicolons", "E1;px1;py1;pz1;alpha_s\n1,500;2;-3;400;0,118\n5;6;7;8;0,1\n"},
      {"decimal commas and blanks", "E1 px1 py1 pz1 alpha_s\n1,5 2 -3 4,0E2 0,118\n5,000 6 7 8 0,1\n"},
      {"quotes", "\"E1\",\"px1\",\"py1\",\"pz1\",\"alpha s\"\n\"1,5\",2,-3,400,\"0,118\"\n5,6,7,8,\"0,1\"\n"},
      {"Fortran", " 0.15D+01 +2. -3 4d2 .118 ! first\n 5 6 7 8 1.0D-01\n"},
      {"titles",
       "Run 7 of 2024\n\nby G\xF6tz\nE1 px1 py1 pz1 alpha_s\n1.5 2 -3 400 0.118\n\n5 6 7 8 0.1\n\n"},
      {"numbers above the header",
       "2\nRun 7 2024\nE1 px1 py1 pz1 alpha_s\n1.5 2 -3 400 0.118\n5 6 7 8 0.1\n"},
      {"comments",
       "# E px py pz\nE1 px1 py1 pz1 alpha_s\n1.5 2 -3 400 0.118 # 1\n# 1 2 3 4 5\n5 6 7 8 0.1\n"},
      {"another order", "ALPHAS Px_1 Py_1 Pz_1 e_1\n0.118 2 -3 400 1.5\n0.1 6 7 8 5\n"},
      {"header in a comment", "# px1 py1 pz1 E1 alpha_s\n2 -3 400 1.5 0.118\n6 7 8 5 0.1\n"},
      {"labelled header in a comment",
       "# The columns: alpha_s E1 px1 py1 pz1\n0.118 1.5 2 -3 400\n0.1 5 6 7 8\n"},
      {"units", "E1 [GeV],px1 [GeV],py1 (GeV),pz1,alpha_s\n1.5,2,-3,400,0.118\n5,6,7,8,0.1\n"},
      {"no header", "1.5 2 -3 400 0.118\n5 6 7 8 0.1\n"},
      {"index column", ",E1,px1,py1,pz1,alpha_s\n0,1.5,2,-3,400,0.118\n1,5,6,7,8,0.1\n"},
      {"two tables joined",
       "E1 px1 py1 pz1 alpha_s\n1.5 2 -3 400 0.118\nE1 px1 py1 pz1 alpha_s\n5 6 7 8 0.1\n"},
      {"tabs that align",
       "E1\t\tpx1\t\tpy1\t\tpz1\t\talpha_s\n1.5\t\t2\t-3\t400\t\t0.118\n5\t6\t7\t8\t0.1\n"},
      {"tabs and an index", "\tE1\tpx1\tpy1\tpz1\taS\n0\t1.5\t2\t-3\t400\t0.118\n1\t5\t6\t7\t8\t0.1\n"},
      {"tabs and units",
       "E1 [GeV]\tpx1 [GeV]\tpy1 / GeV\tpz1\talpha s\n1.5\t2\t-3\t400\t0.118\n5\t6\t7\t8\t0.1\n"},
      {"blanks and units", "E1 [GeV] px1 [GeV] py1 (GeV) pz1 alpha_s\n1.5 2 -3 400 0.118\n5 6 7 8 0.1\n"},
      {"typeset minus signs", "1.5 2 \u22123 400 1.18e\u22121\n5 6 7 8 0.1\n"},
      {"bars", "E1 | px1 | py1 | pz1 | alpha_s\n1.5 | 2 | -3 | 400 | 0.118\n5|6|7|8|0.1\n"},
      {"single quotes", "'E1','px1','py1','pz1','alpha_s'\n'1.5','2',-3,400,0.118\n5,6,7,8,0.1\n"},
      {"no-break spaces", "E1\302\240px1 py1 pz1 alpha_s\n1.5\302\2402 -3 400 0.118\n5 6 7 8 0.1\n"},
      {"comments with commas", "E1,px1,py1,pz1,alpha_s # a, b\n1.5,2,-3,400,0.118 # a, \"b\n5,6,7,8,0.1\n"},
      {"commas and no header", "1.5, 2, -3, 400, 0.118\n5,6,7,8,0.1\n"},
      {"blanks in the comment, commas below", "# alpha_s E1 px1 py1 pz1\n0.118,1.5,2,-3,400\n0.1,5,6,7,8\n"},
      {"a unit after the comment", "# alpha_s px1 py1 pz1 E1 (GeV)\n0.118 2 -3 400 1.5\n0.1 6 7 8 5\n"},
      {"words around the comment",
       "## columns alpha_s px1 py1 pz1 E1 in GeV\n0.118 2 -3 400 1.5\n0.1 6 7 8 5\n"},
      {"a label before commas", "# columns: px1,py1,pz1,E1,alpha_s\n2,-3,400,1.5,0.118\n6,7,8,5,0.1\n"},
      {"a comment that agrees",
       "E1 px1 py1 pz1 alpha_s\n# E1 px1 py1 pz1 in GeV\n1.5 2 -3 400 0.118\n5 6 7 8 0.1\n"},
      {"a comment without numbers", "# E px py pz alpha_s\n1.5 2 -3 400 0.118\n5 6 7 8 0.1\n"},
      {"joined, in another order",
       "# E1 px1 py1 pz1 alpha_s\n1.5 2 -3 400 0.118\n# alpha_s px1 py1 pz1 E1\n0.1 6 7 8 5\n"},
      {"joined, with another separator and a byte-order mark",
       "1.5 2 -3 400 0.118\n\357\273\277px1;py1;pz1;E1;alpha_s\n6;7;8;5;0.1\n"},
      {"event-level columns",
       "E1 px1 py1 pz1 alpha_s channel rnd_helicity rnd_colour\n1.5 2 -3 400 0.118 1 .2 .3\n5 6 7 8 0.1 2 .4 "
       ".5\n"}};
  for (const auto& table : tables) {
    INFO(table.first);
    const testing::Warnings log;
    const EventChunk chunk = read_all(table.second);
    CHECK(chunk.momenta == std::vector<double>{1.5, 2, -3, 400, 5, 6, 7, 8});
    CHECK(chunk.alpha_s == std::vector<double>{0.118, 0.1});
    CHECK(log.text().empty());
  }
}

TEST_CASE("alpha_s is optional") {
  for (const char* text : {"E1 px1 py1 pz1\n1 2 3 4\n", "1 2 3 4\n"}) {
    const EventChunk chunk = read_all(text);
    CHECK(chunk.count == 1);
    CHECK(chunk.alpha_s.empty());
  }
}

TEST_CASE("an unknown column is ignored with a warning, since it may be a mistyped one") {
  const testing::Warnings log;
  const EventChunk chunk = read_all("label E1 px1 py1 pz1 weight\nsoft 1 2 3 4 0.1\n");
  CHECK(chunk.momenta == std::vector<double>{1, 2, 3, 4});
  CHECK(log.text().ends_with("ignoring the unknown columns 'label', 'weight'\n"));
}

TEST_CASE("text in a cell stays there") {
  const testing::Warnings of_unknown_columns;
  const std::vector<double> expected = {1, 2, 3, 4, 5, 6, 7, 8};
  for (const char* cell : {"first run", "run #3", "good!", "5\" wide", "\"a; b, c\td\"", "\"#3\"",
                           "\"say \"\"a, b\"\"\"", "\"two\nlines\"", "1 2 3 4 5", ""}) {
    for (const char mark : {',', ';', '\t'}) {
      INFO(cell, " between ", mark);
      const auto read = [&](std::string_view form) {
        std::string table(form);
        std::ranges::replace(table, '|', mark);
        return read_all(fmt::format(fmt::runtime(table), cell)).momenta;
      };
      CHECK(read("run #|E1|px1|py1|pz1\n{0}|1|2|3|4\n{0}|5|6|7|8\n") == expected);
      CHECK(read("E1|px1|a note|py1|pz1\n1|2|{0}|3|4\n5|6|{0}|7|8\n") == expected);
      CHECK(read("E1|px1|py1|pz1|note\n1|2|3|4|{0}\n5|6|7|8|{0}\n") == expected);
    }
  }
}

TEST_CASE("no event is lost to a stray quote, or to a label that looks like a comment") {
  expect_refusal("E1,px1,py1,pz1,note\n1,2,3,4,\"\n5,6,7,8,\"\n", "events.txt:2: a quote opens a cell");
  expect_refusal("E1,px1,py1,pz1,note\n1,2,3,4,\"a\n", "events.txt:2: a quote opens a cell");
  expect_refusal("run,E1,px1,py1,pz1\n#1,1,2,3,4\n", "events.txt:2: '#1' may be a label");
  expect_refusal("run,E1,px1,py1,pz1\na,1,2,3,4\n#2,1,2,3,4\n", "events.txt:3: '#2' may be a label");
  CHECK(read_all("run,E1,px1,py1,pz1\na,1,2,3,4\n# b,1,2,3,4\n").count == 1);
}

TEST_CASE("a line that names columns and cannot be followed is an error") {
  expect_refusal("# px1 py1 pz1 E1\n1 2 3 4 0.1\n", "events.txt:1: this header has 4 words");
  expect_refusal("# px1 py1 pz1 E1 in GeV units\n1 2 3 4 0.1\n", "events.txt:1: this header has 6 words");
  expect_refusal("# px1 py1 pz1 E1 ...\n1 2 3 4 5 6 7 8\n", "events.txt:1: this comment has 'E1'", 2);
  expect_refusal("# E1 px1 py1 pz1 ... weight\n1 2 3 4 5 6 7 8 0.1\n", "the last column 'weight'", 2);
  CHECK(read_all("# E1 px1 py1 pz1 E2 ... alpha_s\n1 2 3 4 5 6 7 8 0.1\n", 2).alpha_s.at(0) == 0.1);
  expect_refusal("# E px py pz weight\n1 2 3 4 0.1\n", "events.txt:1: this comment names the columns");
  expect_refusal("# mu_px mu_py mu_pz mu_E\n1 2 3 4\n", "'mu_px' is not understood");
  expect_refusal("E1 px1 py1 pz1\n# px1 py1 pz1 E1\n1 2 3 4\n", "events.txt:2: this comment has 'E1'");
  expect_refusal("1 2 3 4\n# E1 px1 py1 pz1 alpha_s\n1 2 3 4 0.1\n",
                 "events.txt:2: this header has other inputs");
  expect_refusal("E1 [MeV],px1 [MeV],py1 [MeV],pz1 [MeV]\n1,2,3,4\n", "must be in GeV");
  expect_refusal("# E1 px1 py1 pz1 (TeV)\n1 2 3 4\n", "must be in GeV");
  expect_refusal("# E1 px1 py1 pz1 in MeV\n1 2 3 4\n", "must be in GeV");
}

TEST_CASE("alpha_s is neither taken from a weight nor lost to a slip in its name") {
  for (const char* weight : {"718.3", "1", "3e-5", "0", "-0.2"})
    expect_refusal(fmt::format("1 2 3 4 0.1\n1 2 3 4 {}\n", weight),
                   "events.txt:2: event 2: without a header");
  CHECK(read_all("E1 px1 py1 pz1 alpha_s\n1 2 3 4 1\n").alpha_s.at(0) == 1);
  for (const char* name : {"alfa_s", "alpha", "g_s", "alpha_s(Q)"})
    expect_refusal(fmt::format("E1 px1 py1 pz1 {}\n1 2 3 4 0.1\n", name), "may be meant for alpha_s");
  CHECK(read_all("E1 px1 py1 pz1 alpha_em\n1 2 3 4 0.1\n").alpha_s.empty());
}

TEST_CASE("a last column of remarks may have empty cells") {
  CHECK(read_all("E1;px1;py1;pz1;remark\n1;2;3;4;\n5;6;7;8;soft\n").momenta ==
        std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8});
}

TEST_CASE("the subprocess column counts from 1, and the header can tell the number of legs") {
  const EventChunk chunk =
      read_all("subprocess E1 px1 py1 pz1 E2 px2 py2 pz2\n3 1 2 3 4 5 6 7 8\n", std::nullopt);
  CHECK(chunk.subprocess == std::vector<std::uint32_t>{2});
  CHECK(chunk.momenta.size() == 8);
  expect_refusal("subprocess E1 px1 py1 pz1\n0 1 2 3 4\n",
                 "events.txt:2: event 1: subprocess 0 is not a whole number from 1");
  expect_refusal("subprocess E1 px1 py1 pz1\n1.5 1 2 3 4\n", "subprocess 1.5 is not");
}

TEST_CASE("numbers beyond a double's range, and NaN, reach the caller") {
  const EventChunk chunk = read_all("1e-999 1e999 NaN -Infinity\n");
  CHECK(chunk.momenta[0] == 0);
  CHECK(chunk.momenta[1] == INFINITY);
  CHECK(std::isnan(chunk.momenta[2]));
  CHECK(chunk.momenta[3] == -INFINITY);
}

TEST_CASE("chunks cover a long table once, with its line numbers") {
  // Rows of an odd length put a CRLF across some boundary between blocks.
  constexpr int rows = 70000;
  std::string text = "E1 px1 py1 pz1\r\n";
  for (int row = 0; row < rows; ++row) text += fmt::format("{:05} 0 0 0\r\n", row);
  const testing::TemporaryFolder folder;
  EventReader reader(folder.write("events.txt", text), 1);
  int seen = 0;
  int wrong = 0;
  for (EventChunk chunk; reader.read(chunk, 999);) {
    CHECK(chunk.first == seen);
    CHECK(chunk.count <= 999);
    for (std::size_t row = 0; row < chunk.count; ++row, ++seen) {
      if (chunk.momenta[4 * row] != seen || chunk.lines[row] != seen + 2) ++wrong;
    }
  }
  CHECK(seen == rows);
  CHECK(wrong == 0);
}

TEST_CASE("a faulty row is refused with its file and line") {
  expect_refusal("E1 px1 py1 pz1\n1 2 3 4\n\n1 2 3\n",
                 "events.txt:4: the row is too short: it has 3 columns");
  expect_refusal("E1 px1 py1 pz1\n1 2 3 4 5\n", "events.txt:2: the row is too long");
  expect_refusal("1 2 3\n", "events.txt:1: the row is too short");
  expect_refusal("1 2\n1 2 3 4\n", "events.txt:1: the row is too short");
  expect_refusal("E1,px1,py1,pz1,alpha_s\n1,2,3,4,\n", "events.txt:2: column alpha_s is empty");
  expect_refusal("E1,px1,py1,pz1,remark\n1,2,3,4\n", "events.txt:2: the row is too short");
  expect_refusal("1 2 3 4 5 6 7 8\n", "events.txt:1: the row is too long");
  expect_refusal("1 2 3 4 0.1\n1 2 3 4\n", "events.txt:2: the row is too short");
  expect_refusal("E1 px1 py1 pz1\n1 2 3x 4\n", "events.txt:2: '3x' in column py1 is not a number");
  expect_refusal("id\tE1\tpx1\tpy1\tpz1\na\t1\t2\t3\t4 GeV\n", "'4 GeV' in column pz1 is not a number");
  expect_refusal("E1,px1,py1,pz1\n1,,3,4\n", "events.txt:2: column px1 is empty");
  expect_refusal("E1,px1,py1,pz1\n#DIV/0!,2,3,4\n", "events.txt:2: '#DIV/0!' in column E1 is not a number");
  expect_refusal("1 **** **** 4\n1 2 3 4\n", "events.txt:1: this line is neither numbers nor a header");
}

TEST_CASE("a faulty header is refused") {
  expect_refusal("E1 px1 py1 pz1\n", "events.txt:1: the header has no column 'E2'", 2);
  expect_refusal("E1 px1 py1 pz1 E2\n", "column 'E2', but the process has only 1 particles");
  expect_refusal("E1 px1 py1 pz1 px1\n", "the column 'px1' twice");
  expect_refusal("E0 px0 py0 pz0\n", "numbered from 1");
  expect_refusal("x y z t\n1 2 3 4\n", "events.txt:1: this line is neither numbers nor a header");
}

TEST_CASE("a comma that may group thousands is refused") {
  expect_refusal("1,500;0;0;1,500\n", "events.txt:1: the comma in '1,500' may mark decimals or thousands");
  expect_refusal("1,500 0 0 2.5\n", "may mark decimals or thousands");
  expect_refusal("1,5;0;0;1\n1.500;0;0;1\n",
                 "events.txt:2: the table has both decimal points and decimal commas");
  expect_refusal("1;1;1;1.500,25\n", "'1.500,25' in column pz1 is not a number");
}

TEST_CASE("what is no table is refused") {
  using namespace std::string_view_literals;
  expect_refusal("", "no event table here");
  expect_refusal("import model sm\n", "no event table here");
  expect_refusal("E\0001\0 \0"sv, "save it as UTF-8");
  expect_refusal(std::string(2 * longest_line, '1'), "events.txt:1: the line is longer than");
  const testing::TemporaryFolder folder;
  expect_user_error([&] { const EventReader reader(folder.path() / "absent", 1); }, "absent: cannot read");
  expect_user_error([&] { const EventReader reader(folder.path(), 1); }, "cannot read");
}

}  // namespace
}  // namespace feynjit
