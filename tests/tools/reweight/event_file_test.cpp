// Reading and writing event files. Nothing here computes a matrix element.
#include <algorithm>
#include <fstream>
#include <sstream>

#if __has_include(<HepMC3/LHEF.h>)
#include <HepMC3/LHEF.h>
#endif

#include "ir/support/output_file.h"
#include "ir/support/text.h"
#include "service/formats/lhe/event.h"
#include "service/formats/lhe/reader.h"
#include "service/formats/lhe/weights.h"
#include "service/tools/reweight/frame.h"
#include "tests/cli/program.h"
#include "tests/tools/reweight/sample.h"

namespace feynjit::testing {
namespace {

struct Contents {
  std::string text, weighted;  ///< as read, and with the weight 'new', which is minus the event's number
  std::vector<lhe::Event> events;
};

Contents read_file(const std::filesystem::path& file, std::size_t limit = 2) {
  const std::vector<lhe::WeightInfo> weights = {{"new", "a < b\n"}};
  lhe::Reader reader(file);
  Contents all{reader.header().text, lhe::declare_weights(reader.header(), weights)};
  ThreadPool pool(2);
  std::vector<lhe::Event> events;
  std::string text;
  for (lhe::Chunk chunk; reader.read(chunk, limit);) {
    lhe::parse_events(chunk, events, pool);
    std::vector<double> values;
    for (std::size_t i = 0; i < events.size(); ++i) values.push_back(-1. * chunk.place(i).number);
    lhe::insert_weights(chunk, weights, values, reader.header().line_end(), text);
    all.text += chunk.text;
    all.weighted += text;
    all.events.insert(all.events.end(), events.begin(), events.end());
  }
  return all;
}

Contents read_text(std::string_view text) { return read_file(TemporaryFolder().write("in.lhe", text)); }

std::vector<double> numbers_of(const std::vector<lhe::Event>& events) {
  std::vector<double> numbers;
  for (const lhe::Event& event : events) {
    numbers.insert(numbers.end(), {1. * event.process, event.weight, event.alpha_s});
    for (const lhe::Entry& entry : event.entries) {
      numbers.insert(numbers.end(),
                     {1. * entry.pdg, 1. * entry.status, 1. * entry.mother, 1. * entry.helicity});
      numbers.insert(numbers.end(), entry.momentum.begin(), entry.momentum.end());
    }
  }
  return numbers;
}

bool has_only_insertions(std::string_view before, std::string_view after) {
  for (const char c : after) {
    if (before.starts_with(c)) before.remove_prefix(1);
  }
  return before.empty();
}

std::string with_old_weights(std::string_view groups) {
  return replaced(
      replaced(top_pairs(), "</header>", fmt::format("<initrwgt>\n{}</initrwgt>\n</header>", groups)),
      "</event>", "<rwgt>\n<wgt id=\"old\"> 7 </wgt>\n</rwgt>\n</event>");
}

constexpr std::string_view scale_group =
    "<weightgroup name=\"scales\">\n<weight MUR=\"2\" id=\"old\"> twice </weight>\n</weightgroup>\n";

TEST_CASE("an event's numbers, with the energy first") {
  const std::vector<lhe::Event> events = read_text(top_pairs()).events;
  REQUIRE(events.size() == 5);
  CHECK(events[3].process == 1);
  CHECK(events[3].weight == 717.79327);
  CHECK(events[3].alpha_s == 0.1113951);
  const lhe::Entry& entry = events[3].entries.at(3);
  CHECK(std::array{entry.pdg, entry.status, entry.mother, entry.helicity} == std::array{-6, 1, 1, -1});
  CHECK(entry.momentum == std::array{378.20149102, -208.02856985, 96.161448323, 246.13910253});
}

TEST_CASE("files as they are really saved give the same events, and keep every byte") {
  const std::string clean = top_pairs();
  const std::vector<std::pair<std::string_view, std::string_view>> edits = {
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"\n", " \n\n  "},
      {"  ", "\t"},
      {"e+0", "D+0"},
      {"e+02", "+002"},
      {"<LesH", "\xEF\xBB\xBF<?xml version=\"1.0\"?>\n<LesH"},
      {"</LesHouchesEvents>\n", "</LesHouchesEvents>"},
      {"</LesHouchesEvents>\n", "</LesHouchesEvents>\n# 5 events\n"},
      {"<event>\n", "<event npLO=\" -1 \">"},
      {"<event>", "<!-- <event> -->\n<event>"},
      {"\n</event>", "</event>"},
      {"</event>", "#aMCatNLO 2 5 3\n<mgrwt>\n<rscale> 2 </rscale>\n</mgrwt>\n1 2 3\n</event>"},
      {"<slha>", "<note> an <event> has a < b </note><slha>"},
      {"header>", "other>"}};
  for (const auto& [from, to] : edits) {
    INFO(to);
    std::string text = replaced(clean, from, to);
    const Contents contents = read_text(text);
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    CHECK(numbers_of(contents.events) == numbers_of(read_text(clean).events));
    CHECK(contents.text == text);
    CHECK(has_only_insertions(text, contents.weighted));
    CHECK(contains(contents.weighted, "<wgt id='new'> -5.0000000e+00 </wgt>"));
  }
  CHECK(read_text(replaced(clean, "\n", "\r\n")).weighted ==
        replaced(read_text(clean).weighted, "\n", "\r\n"));
}

TEST_CASE("a file cut at any byte is refused") {
  const std::string text = top_pairs();
  const TemporaryFolder folder;
  const std::size_t last_event = text.rfind("<event>"), end = text.rfind("</event>") + 8;
  for (std::size_t length = 0; length + 1 < text.size(); length += length < last_event ? 97 : 3) {
    const bool is_in_event = length >= last_event + 7 && length < end;
    expect_user_error([&] { read_file(folder.write("cut.lhe", text.substr(0, length))); },
                      is_in_event     ? "event 5: the file is truncated"
                      : length >= end ? "after event 5: the file is truncated"
                                      : "cut.lhe:");
  }
}

TEST_CASE("damage is named by its line and event") {
  const auto expect = [](std::string_view from, std::string_view to, std::string_view message) {
    expect_user_error([&] { read_text(replaced(top_pairs(), from, to)); }, message);
  };
  const std::string_view py = "+3.1795913253e+01", third = "<event>\n 4      0 +7.1779327e+02 1.775";
  expect(py, "NaN", "in.lhe:61: event 3: the py is 'NaN', and must be a finite number");
  expect(py, "31,79", "in.lhe:61: event 3: the py is '31,79'");
  expect(py, "", "in.lhe:61: event 3: the line ends before its helicity");
  expect(py, "1 2", "in.lhe:61: event 3: did not expect");
  expect(py, std::string(8, '\0'), "in.lhe:61: event 3: the file holds NUL characters");
  expect(third, "<event>\n 5 0 1 1.775", "in.lhe:63: event 3: it announces 5 particles, and has 4");
  expect(third, "<event>\n 3 0 1 1.775", "in.lhe:62: event 3: it announces 3 particles, and has more");
  expect(third, "<event>\n 1001 0 1 1.775", "in.lhe:58: event 3: its number of particles is 1001");
  expect(third, "\n 4 0 1 1.775", "in.lhe:63: after event 2: this </event> has no <event>");
  expect(fmt::format("</event>\n{}", third), third, "event 2: the next <event> comes before its </event>");
  expect("6  1    1    2  502    0 -2.4", "6 1 7 7 502 0 -2.4", "event 3: the mother 7 is not one of its 4");
  expect("1.17021500e-01", "1.21", "in.lhe:58: event 3: its alpha_s (AQCDUP, the sixth number) is 1.21");
  expect(third, fmt::format("<event/>\n{}", third), "in.lhe:57: event 3: it is empty");
  expect("</event>", "<rwgt></event>", "in.lhe:49: event 1: its <rwgt> has no </rwgt>");
  expect_user_error([] { read_text(top_pairs() + top_pairs()); }, "after event 5: a second file begins");
  expect_user_error([] { read_text(four_legs); }, "not a Les Houches event file");
}

TEST_CASE("an event with the energy first is recognised") {
  const std::string_view event =
      "<event>\n3 1 1 1 1 0.1\n23 -1 0 0 0 0 90 0 0 0 90 0 9\n"
      "11 1 1 1 0 0 45 0 27 36 0 0 9\n-11 1 1 1 0 0 45 0 -27 -36 0 0 9\n</event>\n</LesH";
  expect_user_error([&] { read_text(replaced(top_pairs(), "</LesH", event)); },
                    "in.lhe:80: event 6: the momenta look like E px py pz");
}

TEST_CASE("a small gzip file that unpacks to endless text is refused") {
  const auto expect = [](std::string_view start, std::string_view piece, int copies,
                         std::string_view message) {
    const TemporaryFolder folder;
    const auto packed = [&](std::string_view text) {
      OutputFile file(folder.path() / "piece.gz", 1);
      file.write(text);
      file.commit();
      return (std::ostringstream() << std::ifstream(folder.path() / "piece.gz").rdbuf()).str();
    };
    std::string mebibyte;
    while (mebibyte.size() < 1 << 20) mebibyte += piece;
    std::string file = packed(start);
    for (const std::string member = packed(mebibyte); copies > 0; --copies) file += member;
    expect_user_error([&] { read_text(file); }, message);
  };
  expect("<LesHouchesEvents>\n<event>\n<open", " ", 200, "event 1: no event ends within 128 MiB");
  expect("<LesHouchesEvents>\n", "<a>", 4, "the header is longer than the limit of 1000000 tags");
}

TEST_CASE("gzip, over many blocks and on any number of threads") {
  std::string text = top_pairs();
  const std::size_t first = text.find("<event>"), end = text.find("</LesH");
  for (int copy = 0; copy < 300; ++copy) text.insert(end, text.substr(first, end - first));
  const TemporaryFolder folder;
  for (const int threads : {1, 3}) {
    OutputFile file(folder.path() / fmt::format("{}.gz", threads), threads);
    file.write(text.substr(0, threads));
    file.write(text.substr(threads));
    file.commit();
  }
  const std::filesystem::path file = folder.path() / "3.gz";
  CHECK(Workspace()
            .run(fmt::format("cd '{}' && gzip -t 3.gz && cmp 1.gz 3.gz", folder.path().string()))
            .status == 0);
  CHECK(lhe::is_event_file(file));
  const Contents contents = read_file(file, 1000);
  CHECK(contents.events.size() == 1505);
  CHECK((contents.text == text));
  // Only the checksum is lost.
  std::filesystem::resize_file(file, std::filesystem::file_size(file) - 6);
  expect_user_error([&] { read_file(file); }, "after event 1505: the compressed file is truncated");
}

TEST_CASE("new weights follow the old ones") {
  const std::string declaration =
      "<weight id='new'>a &lt; b\n</weight>\n</weightgroup>\n</initrwgt>\n</header>";
  const auto group = [](std::string_view name) {
    return fmt::format("<weightgroup name='{}' weight_name_strategy='includeIdInWeightName'>\n", name);
  };
  const std::string earlier = group("mg_reweighting") + "<weight id='rwgt_1'></weight>\n";
  CHECK(contains(read_text(top_pairs()).weighted, "<initrwgt>\n" + group("mg_reweighting") + declaration));
  CHECK(contains(read_text(with_old_weights(earlier + "</weightgroup>\n")).weighted, earlier + declaration));
  const std::string weighted =
      read_text(with_old_weights(fmt::format("{}</weightgroup>\n{}", earlier, scale_group))).weighted;
  CHECK(contains(weighted, std::string(scale_group) + group("mg_reweighting_2") + declaration));
  CHECK(contains(weighted, "7 </wgt>\n<wgt id='new'> -1.0000000e+00 </wgt>\n</rwgt>\n</event>"));
  CHECK(lhe::weight_ids({.text = weighted}) == std::vector<std::string>{"rwgt_1", "old", "new"});
}

TEST_CASE("an empty element takes the new weights, however it is spelled") {
  const std::string clean = read_text(top_pairs()).weighted;
  for (const std::string_view empty : {"<{0}/>", "<{0} />", "<{0}\n/>", "<{0}></{0}>", "<{0}>\n</{0}>"}) {
    INFO(empty);
    const auto element = [empty](std::string_view name) {
      return fmt::format(fmt::runtime(empty), name) + "\n";
    };
    CHECK(read_text(replaced(top_pairs(), "</event>", element("rwgt") + "</event>")).weighted == clean);
    CHECK(read_text(replaced(top_pairs(), "</header>", element("initrwgt") + "</header>")).weighted == clean);
    const std::string bare = "<LesHouchesEvents>\n" + top_pairs().substr(top_pairs().find("<init>"));
    CHECK(read_text(replaced(bare, "<init>", element("header") + "<init>")).weighted ==
          read_text(bare).weighted);
  }
  CHECK(contains(read_text(with_old_weights("<weightgroup name='mg_reweighting'/>\n")).weighted,
                 "<initrwgt>\n<weightgroup name='mg_reweighting'>\n<weight id='new'>a &lt; b\n</weight>\n"
                 "</weightgroup>\n</initrwgt>"));
  CHECK(contains(read_text(replaced(top_pairs(), "</event>", "<RWGT/></event>")).weighted,
                 "<RWGT>\n<wgt id='new'> -1.0000000e+00 </wgt>\n</RWGT></event>"));
  CHECK(lhe::weight_ids({.text = "<weight id='a'/><weight id=\"b\" />"}) ==
        std::vector<std::string>{"a", "b"});
  CHECK_FALSE(lhe::Header{.text = "<slha/> text <a></slha>"}.card("slha"));
}

TEST_CASE("bytes that XML can't hold") {
  CHECK_FALSE(lhe::find_unwritable("caf\u00E9 \u03B1 \U0001D6FC <&>\t\r\n"));
  for (const std::string bad : {"\xE9", "\xE9 x", "\x01", "\x1B[0m", "\f", "\xC0\x80", "\xED\xA0\x80",
                                "\xEF\xBF\xBF", "\xF4\x90\x80\x80", "\x80"})
    CHECK(lhe::find_unwritable("caf" + bad) == 3);
}

TEST_CASE("HepMC3 reads the weights back") {
#if __has_include(<HepMC3/LHEF.h>)
  for (const std::string& text : {top_pairs(), with_old_weights(scale_group)}) {
    std::istringstream stream(read_text(text).weighted);
    LHEF::Reader reader(stream);
    int events = 0;
    while (reader.readEvent()) {
      CHECK(reader.hepeup.XWGTUP == 717.79327);
      const std::vector<LHEF::Weight>& weights = reader.hepeup.namedweights;
      REQUIRE(weights.size() == (text == top_pairs() ? 1 : 2));
      CHECK(weights.back().name == "new");
      CHECK(weights.back().weights == std::vector{-1. * ++events});
    }
    CHECK(events == 5);
  }
#else
  skip("HepMC3's LHEF.h is not installed");
#endif
}

TEST_CASE("a boost lands on exact rest") {
  std::vector<reweight::Momentum> momenta = {{13, 3, 4.00000001, 0}, {13, 3, 4, 0}, {5, 3, 4, 0}};
  REQUIRE(reweight::boost_to_rest(momenta, std::array{1}));
  CHECK(momenta[0] == reweight::Momentum{momenta[0][0], 0, 0, 0});
  CHECK(momenta[1][0] == close_to(12));
  CHECK(momenta[2][0] == close_to(10. / 3));
  CHECK(momenta[2][1] == close_to(2));
  momenta[2] = {5, 3, 4, 0};
  CHECK_FALSE(reweight::boost_to_rest(momenta, std::array{2}));
}

}  // namespace
}  // namespace feynjit::testing
