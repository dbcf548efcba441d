#include "ir/support/files.h"
#include "service/formats/numbering/madevent_directory.h"
#include "service/formats/numbering/numbering_files.h"
#include "service/formats/numbering/read_numbering.h"
#include "tests/support/testing.h"

namespace feynjit {
namespace {

using testing::expect_user_error;

constexpr const char* sample = FEYNJIT_SOURCE_DIR "/tests/data/madevent/SubProcesses/P1_gg_ttx";

/// A copy of the sample directory, to be edited.
class Directory {
 public:
  Directory() { std::filesystem::copy(sample, path()); }

  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }

  void replace(const std::string& file, std::string_view old_text, std::string_view new_text) const {
    std::string text = read_text_file(path() / file);
    REQUIRE(text.find(old_text) != std::string::npos);
    for (auto at = text.find(old_text); at != std::string::npos;
         at = text.find(old_text, at + new_text.size()))
      text.replace(at, old_text.size(), new_text);
    folder_.write(file, text);
  }
  void append(const std::string& file, const std::string& text) const {
    folder_.write(file, read_text_file(path() / file) + text);
  }

  [[nodiscard]] MadEventSubprocess read() const { return read_madevent_directory(path()).front(); }

 private:
  testing::TemporaryFolder folder_;
};

NumberingTexts small_texts() { return {"-1 1 -1 1\n1 -1 -1 1\n", "0,0 0,0 501,0 0,501\n", "1 3,4:22 | 1\n"}; }

void expect_refusal(std::size_t file, const std::string& text, std::string_view message) {
  NumberingTexts texts = small_texts();
  texts.at(file) = text;
  expect_user_error([&] { parse_numbering(texts, "folder"); }, message);
}

TEST_CASE("a MadEvent directory gives its helicities, flows and channels") {
  const MadEventSubprocess subprocess = Directory().read();
  CHECK(subprocess.particles == std::vector{21, 21, 6, -6});
  CHECK(subprocess.diagram_of_config == std::vector<std::uint32_t>{2, 3, 1});
  const auto [helicities, flows, diagrams] = format_numbering(subprocess.numbering);
  CHECK(helicities.starts_with("# feynjit numbering, version 1\n1 1 1 1\n-1 1 1 1\n"));
  CHECK(subprocess.numbering.helicities.size() == 16);
  CHECK(flows.ends_with("1\n503,502 501,503 501,0 0,502\n501,502 502,503 501,0 0,503\n"));
  CHECK(diagrams.ends_with("1\n2 3,4:21 | 1 2\n3 2,4:6 | 2\n1 2,3:6 | 1\n"));
}

TEST_CASE("the calls of a matrix element tell how it treats propagators") {
  const Directory directory;
  CHECK(directory.read().propagators.has_t_channel_width);
  directory.replace("matrix1.f", "FK_WT", "ZERO");
  CHECK(!directory.read().propagators.has_t_channel_width);
  directory.replace("matrix1.f", "FK_ZERO", "FK_WZ");
  CHECK(!directory.read().propagators.has_t_channel_width);
  CHECK(!directory.read().propagators.on_shell_veto);
  directory.replace("matrix1.f", "FK_WZ", "FK_WZ,BWCUTOFF");
  CHECK(directory.read().propagators.on_shell_veto);
}

TEST_CASE("a matrix element tells how it adds up its helicities") {
  const Directory directory;
  directory.append("matrix1.f", "      REAL*8 POL(2)\n      DATA CHOSEN_SO_CONFIGS/.TRUE./\n");
  CHECK(directory.read().helicity_loop.polarised_beams.empty());
  CHECK(!directory.read().helicity_loop.is_signed);
  directory.append("matrix1.f", "      T=T*ABS(POL(2))\n");
  CHECK(directory.read().helicity_loop.polarised_beams == std::vector{2});
  directory.replace("matrix1.f", "ABS(POL(2))", "ABS(POL(JJ))");
  CHECK(directory.read().helicity_loop.polarised_beams == std::vector{1, 2});
  directory.replace("matrix1.f", "/.TRUE./", "/.FALSE.,.TRUE./");
  CHECK(directory.read().helicity_loop.is_signed);
}

TEST_CASE("a line that is reached from both beams needs its code only once") {
  const Directory directory;
  directory.replace("configs.inc", "(I,-2,2),I=1,2)/-1,4/\n      DATA TPRID(-2,2)/21/",
                    "(I,-2,2),I=1,2)/2,4/");
  CHECK(directory.read().numbering.channels.at(1).propagators == std::vector<Propagator>{{0b1010, 6}});
}

TEST_CASE("a line that only splits a larger vertex is no propagator") {
  const Directory directory;
  directory.append("configs.inc", "      DATA FAKE_ID/7/\n");
  directory.replace("configs.inc", "I=1,1)/21/", "I=1,1)/7/");
  CHECK(directory.read().numbering.channels.front().propagators.empty());
}

TEST_CASE("each subprocess of a grouped directory has its own numbering") {
  const Directory directory;
  directory.replace("maxamps.inc", "MAXSPROC=1", "MAXSPROC=2");
  directory.replace("config_subproc_map.inc", "/2/", "/2,1/");
  directory.replace("config_subproc_map.inc", "/3/", "/3,0/");
  directory.replace("config_subproc_map.inc", "/1/", "/1,0/");
  directory.replace("configs.inc", "I=1,1)/21/", "I=1,2)/21,22/");
  directory.replace("configs.inc", "I=1,1)/0/", "I=1,2)/0,0/");
  directory.append("coloramps.inc", "      DATA (ICOLAMP(I,1,2),I=1,1)/.TRUE./\n");
  directory.append("leshouche.inc",
                   "      DATA (IDUP(I,1,2),I=1,4)/11,-11,6,-6/\n"
                   "      DATA (ICOLUP(1,I,1,2),I=1,4)/0,0,501,0/\n"
                   "      DATA (ICOLUP(2,I,1,2),I=1,4)/0,0,0,501/\n");
  std::filesystem::copy(directory.path() / "matrix1.f", directory.path() / "matrix2_orig.f");

  CHECK(read_numbering(directory.path(), {21, 21, 6, -6}).channels.size() == 3);
  CHECK(!read_numbering(directory.path(), {21, 21, 6, -6}).channels.at(0).is_borrowed);
  CHECK(read_numbering(directory.path(), {11, -11, 6, -6}).channels.at(0).is_borrowed);
  CHECK(format_numbering(read_numbering(directory.path(), {11, -11, 6, -6}))
            .back()
            .ends_with("1\n1 3,4:22 | 1\n"));
  expect_user_error([&] { read_numbering(directory.path(), {21, 21, -6, 6}); }, "21 21 6 -6 or 11 -11 6 -6");
}

TEST_CASE("a damaged MadEvent directory is refused with the place") {
  const auto expect = [](const char* file, const char* old_text, const char* new_text, const char* message) {
    const Directory directory;
    directory.replace(file, old_text, new_text);
    expect_user_error([&] { static_cast<void>(directory.read()); }, message);
  };
  expect("leshouche.inc", "21,21,6,-6", "21,21,6", "leshouche.inc:1: expected 4 values for idup");
  expect("configs.inc", "/4,3/", "/4,-2/", "configs.inc:2: -2 is neither a leg nor an earlier line");
  expect("matrix1.f", "NCOMB=16", "NCOMB=17", "matrix1.f: no DATA statement sets nhel(17)");
  expect("coloramps.inc", ".FALSE.,", "maybe,", "coloramps.inc:3: 'maybe' is neither");
  expect("maxamps.inc", "MAXSPROC=1", "OTHER=1", "no PARAMETER statement sets maxsproc");
}

TEST_CASE("the three files are read back as they were written") {
  const NumberingTexts texts = format_numbering(Directory().read().numbering);
  const testing::TemporaryFolder folder;
  expect_user_error([&] { read_numbering(folder.path(), {}); }, "no numbering here");
  for (std::size_t file = 0; file < texts.size(); ++file)
    folder.write(numbering_file_names.at(file), texts.at(file));
  CHECK(format_numbering(read_numbering(folder.path(), {})) == texts);
}

TEST_CASE("files without a version are version 1, and their propagators are sets") {
  NumberingTexts texts = small_texts();
  texts.back() = "# a comment\r\n\r\n4\t3,4:22 1,2:-22 3,4:22|1  # another\r\n";
  const Channel channel = parse_numbering(texts, "folder").channels.at(0);
  CHECK(channel.diagram == 4);
  CHECK(channel.propagators == std::vector<Propagator>{{0b1100, 22}});
  CHECK(channel.where.prefix() == "folder/diagrams.txt:3: ");
}

TEST_CASE("a fault in the three files is refused with the place") {
  expect_refusal(0, "# feynjit numbering, version 2\n1 1 1 1\n", "helicities.txt:1: the file has version 2");
  expect_refusal(0, "1 1 1 1\n1 1 1\n", "helicities.txt:2: the row has 3 entries");
  expect_refusal(0, "1 1 0.5 1\n", "'0.5' is not a helicity");
  expect_refusal(1, "", "flows.txt: the file has no rows");
  expect_refusal(1, "0,0 0,0 501 0,501\n", "'501' does not have the form colour,anticolour");
  expect_refusal(2, "1 3,4:22 1\n", "diagrams.txt:1: '1 3,4:22 1' does not have the form");
  expect_refusal(2, "| 1\n", "is not the number of a diagram");
  expect_refusal(2, "1 3,5:22 | 1\n", "'5' is not the number of a leg, from 1 to 4");
  expect_refusal(2, "1 3,4:22 | 2\n", "'2' is not the number of a row of flows.txt");
  expect_refusal(2, "1 3,4:22 | 1\n1 3,4:23 | 1\n", "diagrams.txt:2: diagram 1 has a row already");
}

}  // namespace
}  // namespace feynjit
