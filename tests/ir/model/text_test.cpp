#include "ir/support/text.h"

#include <fstream>
#include <random>

#include "ir/support/files.h"
#include "ir/support/output_file.h"
#include "tests/support/testing.h"

namespace feynjit::testing {

TEST_CASE("a number is read whole or not at all") {
  CHECK(parse_double("+1.73D+02") == 173);
  for (const char* text : {"", "1,5", "1e", "1 2", "nan", "inf", "1e999", "+-1"})
    CHECK_FALSE(parse_double(text));
  CHECK(parse_int("-11") == -11);
  CHECK_FALSE(parse_int("99999999999"));
  CHECK_FALSE(parse_count("-1"));
}

TEST_CASE("lines end in any way") {
  CHECK(split_lines("g\r\nh\r\ri\n") == std::vector<std::string_view>{"g", "h", "", "i"});
}

TEST_CASE("only a near word is suggested") {
  CHECK(suggestion("genreate", {"define", "generate"}) == "; did you mean 'generate'?");
  CHECK(suggestion("banana", {"define", "generate"}).empty());
}

TEST_CASE("a file that is missing, a folder or UTF-16 is named") {
  const TemporaryFolder folder;
  expect_user_error([&] { read_text_file(folder.path() / "absent"); },
                    "absent: cannot read the file: No such file");
  expect_user_error([&] { read_text_file(folder.path()); }, "Is a directory");
  expect_user_error([&] { read_text_file(folder.write("wide", std::string_view("\xFF\xFEg\0", 4))); },
                    "UTF-16");
}

TEST_CASE("a file loses its byte-order mark, and another format is named") {
  using namespace std::string_view_literals;
  const TemporaryFolder folder;
  CHECK(read_text_file(folder.write("marked", "\xEF\xBB\xBFg\n")) == "g\n");
  const auto expect = [&](std::string_view bytes, std::string_view cause) {
    expect_user_error([&] { read_text_file(folder.write("other", bytes)); }, cause);
  };
  expect("\3757zXZ\0\0"sv, "other: the file is packed with xz");
  expect("BZh91AY&SY", "packed with bzip2");
  expect("PK\3\4\24\0"sv, "a workbook");
  expect("text\0"sv, "NUL characters");
}

TEST_CASE("text of any length comes back from gzip") {
  const TemporaryFolder folder;
  for (const std::size_t length : {0, 1, 1 << 18, 600'000}) {
    std::string text;
    // Bytes that do not pack.
    for (std::minstd_rand random; text.size() < length;) text += static_cast<char>(1 + random() % 255);
    OutputFile file(folder.path() / "text.GZ", 2);
    file.write(text);
    file.commit();
    CHECK(std::ifstream(folder.path() / "text.GZ").get() == 0x1f);
    CHECK((read_text_file(folder.path() / "text.GZ") == text));
  }
}

}  // namespace feynjit::testing
