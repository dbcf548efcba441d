#include "ir/support/text.h"

#include "ir/support/files.h"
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
  CHECK(split_lines("\xEF\xBB\xBFg\r\nh\r\ri\n") == std::vector<std::string_view>{"g", "h", "", "i"});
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

}  // namespace feynjit::testing
