// Reweight cards: their text, and the weights and parameter points that they ask for.
#include "service/tools/reweight/reweight_card.h"

#include <utility>

#include "tests/tools/reweight/bench.h"

namespace feynjit::testing {
namespace {

using Texts = std::vector<std::string>;

std::vector<reweight::Launch> parse(std::string_view text) {
  return reweight::parse_reweight_card(text, "card.dat");
}

/// The declarations of the weights that the card adds: "id: VALUE VALUE", in the order of the model.
std::string points_of(const Bench& here, std::string_view card) {
  here.output(here.with_card(card));
  return here.output(
      "sed -n '/<weight /,/<\\/weight>/p' out.lhe | tr -d '\\n' | "
      "sed \"s/<weight id='//g; s/'>/:/g; s/set param_card [a-z]* [0-9]* / /g; s/ # orig: [0-9.]*//g; "
      "s/<.weight>/;/g\"");
}

TEST_CASE("a reweight card's launches, changes and scans") {
  const auto launches = parse(
      "change mode NLO # it's a comment\r\n"
      "set\u00A0MT = 1.7D2 ! before any launch\n"
      "change helicity False; change process g g > t t~\nchange process u u~ > t' t~ --add; change mode lo\n"
      "LAUNCH --rwgt_name=grid --rwgt_info='two words'\n"
      "\tset param_card mass 25 scan1:[1, 2]\nset WT scan:[3,4,5,]\nset WH Scan 1 : [6, 7]\ndone\n");
  REQUIRE(launches.size() == 2);
  CHECK(launches[0].method.helicity == reweight::Helicity::event);
  CHECK(launches[0].change.is_empty());
  CHECK_FALSE(launches[0].is_leading_order);
  CHECK(launches[0].settings.at(0).values == Numbers{170});
  CHECK_FALSE(launches[0].settings[0].scan);
  const reweight::Launch& launch = launches[1];
  CHECK(launch.id == "grid");
  CHECK(launch.description == "two words");
  CHECK(launch.is_leading_order);
  CHECK(launch.method.helicity == reweight::Helicity::sum);
  CHECK(launch.change.lines == Texts{"g g > t t~", "u u~ > t' t~"});
  REQUIRE(launch.settings.size() == 3);
  CHECK(launch.settings[0].target == Texts{"mass", "25"});
  CHECK(launch.settings[1].values == Numbers{3, 4, 5});
  CHECK(launch.settings[1].scan == "");
  CHECK(launch.settings[2].scan == "1");
}

TEST_CASE("quoted text stays whole") {
  const std::vector<std::pair<std::string_view, std::string_view>> spellings = {
      {R"(--rwgt_info="point #3")", "point #3"},
      {R"(--rwgt_info='wide!')", "wide!"},
      {R"(--rwgt_info="cHW=1; cHB=2")", "cHW=1; cHB=2"},
      {R"("--rwgt_info=a # b")", "a # b"},
      {R"(--rwgt_info="the top's width")", "the top's width"},
      {R"(--rwgt_info='the top's width')", "the top's width"},
      {"--rwgt_info=top's_width", "top's_width"},
      {"--rwgt_info=cHW=1", "cHW=1"}};
  for (const auto& [option, text] : spellings) {
    const auto launches = parse(fmt::format("done; launch {} --rwgt_name='wide'; set WT 2 # \"it\"", option));
    CHECK(launches.at(0).description == text);
    CHECK(launches[0].id == "wide");
    CHECK(launches[0].settings.size() == 1);
  }
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.write("it's #1!.dat", "");
  CHECK(parse(fmt::format("launch\n\"{}\" # a card", file.string())).at(0).param_card == file);
}

TEST_CASE("what a reweight card can't ask for") {
  const std::vector<std::pair<std::string_view, std::string_view>> cards = {
      {"# nothing", ":1: the card asks for no weight"},
      {"launch\nset decay 6 auto@NLO", ":2: 'auto@NLO' needs loops"},
      {"launch\nset MT 1,5", ":2: the value '1,5' is not a number"},
      {"launch\nset MT scan:[10*i for i in range(3)]", ":2: write the values of a scan out"},
      {"launch\nset MT scanner:[1]", ":2: only a number can follow 'scan'"},
      {"launch\nabsent.dat", ":2: 'absent.dat' is neither a command nor the path of a param card"},
      {"launch\n\"\"", ":2: '' is neither a command nor the path of a param card"},
      {"launch --rwgt_name a", ":1: 'launch' takes --rwgt_name=ID"},
      {"launch --rwgt_name=a<b", ":1: a weight's name can't hold"},
      {"\nlaunch --rwgt_info=\"open --rwgt_name=a", ":2: the quote in \"open --rwgt_name=a is not closed"},
      {"launch --rwgt_info=point#3 --rwgt_name=a", ":1: a '#' follows '--rwgt_info=point'; put the text in"},
      {"launch --rwgt_info=wide! --rwgt_name=a", ":1: a '!' follows"},
      {"launch\nchange helicity False", ":2: no 'launch' follows"},
      {"change helicity maybe", ":1: 'change helicity' takes True or False"},
      {"change output 2.0\nlaunch", ":1: 'change output 2.0' is not supported"}};
  for (const auto& card : cards) expect_user_error([&] { parse(card.first); }, card.second);
}

TEST_CASE("a weight's text is XML, or an error") {
  const Bench here;
  here.output(here.with_card("launch --rwgt_name=\u03B1 --rwgt_info='caf\u00E9 ]]> & <b>'"));
  CHECK(
      contains(here.output("cat out.lhe"), "<weight id='\u03B1'>caf\u00E9 ]]&gt; &amp; &lt;b&gt;</weight>"));
  here.expect_failure(here.with_card("# caf\xE9\nlaunch --rwgt_info=caf\xE9"), 2,
                      "card.dat:2: the weight's text has the byte 0xE9 after 'caf'");
  here.expect_failure(here.with_card("launch --rwgt_name=a\x01"), 2,
                      "card.dat:1: the weight's name has the byte 0x01");
}

TEST_CASE("a scan's axes stand in the order of the param card") {
  const Bench here;
  CHECK(points_of(here, "launch --rwgt_name=a_b\nset WT scan:[1, 2]\nset ymt scan:[3, 4]") ==
        "a_b_0: 3.0 1.0;a_b_1: 3.0 2.0;a_b_2: 4.0 1.0;a_b_3: 4.0 2.0;");
  // A group stands where its first member does, and its number means nothing.
  CHECK(points_of(here, "launch\nset WT scan1:[1, 2]\nset WH scan2:[5, 6]\nset ymt scan2:[3, 4]") ==
        "rwgt_1: 3.0 1.0 5.0;rwgt_2: 3.0 2.0 5.0;rwgt_3: 4.0 1.0 6.0;rwgt_4: 4.0 2.0 6.0;");
  // A later line replaces an earlier one.
  CHECK(points_of(here, "launch --rwgt_name=a\nset WT scan:[1, 2]\nset decay 6 3") == "a: 3.0;");
  CHECK(points_of(here, "launch\nset WT scan:[1, 2]\nset decay 6 scan:[3, 4]") == "rwgt_1: 3.0;rwgt_2: 4.0;");
  here.output(here.with_card("launch\nset yukawa all scan:[1, 2]"));
  CHECK(here.output("grep -c '<weight ' out.lhe") == "8\n");

  // The widths are one block, even if another stands between them.
  here.output("(grep 'DECAY 25' old.dat; grep -v 'DECAY 25' old.dat) > other.dat");
  CHECK(points_of(here, "launch\nother.dat\nset ymt scan:[3, 4]\nset WT scan:[1, 2]") ==
        "rwgt_1: 3.0 1.0;rwgt_2: 4.0 1.0;rwgt_3: 3.0 2.0;rwgt_4: 4.0 2.0;");
  here.expect_failure(here.with_card("launch\nset ymt scan1:[1]\nset WT scan1:[1,2]"), 2,
                      "card.dat:3: the lists of scan1 must be of one length");
}

TEST_CASE("a new aS is mentioned once") {
  const Bench here;
  const Outcome outcome = here.run(here.with_card("launch\nset aS scan:[0.1, 0.2]\nlaunch\nset aS 0.3"));
  CHECK(contains(outcome.err, "card.dat:1: a new aS has no effect"));
  CHECK(outcome.err.find("new aS") == outcome.err.rfind("new aS"));
  CHECK(here.weights("rwgt_3") == Numbers(5, sample_weight));
}

TEST_CASE("a reweight card has a limit on its weights, however they come about") {
  const auto repeated = [](std::string_view piece, int copies) {
    std::string text;
    for (; copies > 0; --copies) text += piece;
    return text;
  };
  CHECK(parse(repeated("launch\n", 20'000)).size() == 20'000);
  expect_user_error([&] { parse(repeated("launch\n", 20'001)); }, ":20001: the card asks for over 20000");
  const Bench here;
  const std::string hundred = fmt::format("scan:[{}]", repeated("1,", 100));
  here.expect_failure(
      here.with_card(fmt::format("set yukawa all {0}\nset decay all {0}\nset mass all {0}", hundred)), 2,
      "over 20000 weights");
  here.expect_failure(
      here.with_card(fmt::format("set ymt {0}\n{1}set WT {0}", hundred, repeated("set WH 1\n", 200))), 2,
      "over 2000000 lines");
}

}  // namespace
}  // namespace feynjit::testing
