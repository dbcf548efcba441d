#include "tests/support/testing.h"

#include <cstdlib>
#include <fstream>

#include "ir/support/error.h"

namespace feynjit::testing {
namespace {

template <class Error>
void expect_error(const std::function<void()>& action, std::string_view text) {
  INFO("expected an error that says: ", text);
  try {
    action();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    CHECK_MESSAGE(message.find(text) != std::string_view::npos, "the error says: ", message);
    return;
  }
  FAIL_CHECK("nothing was thrown");
}

void assign(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
}

}  // namespace

void expect_user_error(const std::function<void()>& action, std::string_view text) {
  expect_error<UserError>(action, text);
}

void expect_system_error(const std::function<void()>& action, std::string_view text) {
  expect_error<SystemError>(action, text);
}

void skip(std::string_view reason) { fmt::print("SKIPPED: {}\n", reason); }

std::filesystem::path source_folder() {
  const char* moved = std::getenv("FEYNJIT_SOURCE_DIR");
  return moved != nullptr ? std::filesystem::absolute(moved) : FEYNJIT_SOURCE_DIR;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "feynjit-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw SystemError("cannot make {}", pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(const std::filesystem::path& name, std::string_view text) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
    throw SystemError("cannot write {}", file.string());
  }
  return file;
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
  if (const char* previous = std::getenv(name_.c_str())) previous_ = previous;
  assign(name_, value);
}

ScopedVariable::~ScopedVariable() { assign(name_, previous_); }

}  // namespace feynjit::testing
