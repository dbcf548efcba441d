#include "tests/cli/program.h"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

#include <sys/wait.h>

#include <fmt/core.h>

namespace feynjit::testing {
namespace {

std::string contents(const std::filesystem::path& file) {
  std::ifstream stream(file);
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace

Workspace::Workspace() {
  write_card("tt.dat", "g g > t t~");
  write_card("pp_tt.dat", "p p > t t~");
}

void Workspace::write_card(const std::string& name, std::string_view process) const {
  write(name, fmt::format("import model sm\ngenerate {}\n", process));
}

Outcome Workspace::run(const std::string& command) const {
  const std::string line = fmt::format(
      R"(cd '{}' && export PATH='{}':"$PATH" FEYNJIT_CACHE_DIR="$PWD/cache" && ({}) </dev/null >.out 2>.err)",
      folder_.path().string(), FEYNJIT_PROGRAM_FOLDER, command);
  const int status = std::system(line.c_str());
  REQUIRE(WIFEXITED(status));
  return {WEXITSTATUS(status), contents(folder_.path() / ".out"), contents(folder_.path() / ".err")};
}

std::string Workspace::output(const std::string& command) const {
  const Outcome outcome = run(command);
  INFO(command, "\n", outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

Rows Workspace::rows(const std::string& command) const {
  Rows rows;
  std::istringstream text(output(command));
  for (std::string line; std::getline(text, line);) {
    std::istringstream words(line);
    auto& row = rows.emplace_back();
    for (std::string word; words >> word;) row.push_back(std::stod(word));
  }
  return rows;
}

void Workspace::expect_failure(const std::string& command, int status, std::string_view message) const {
  const Outcome outcome = run(command);
  INFO(command, "\n", outcome.err);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK(contains(outcome.err, message));
}

std::set<std::filesystem::path> Workspace::cache_entries() const {
  std::set<std::filesystem::path> entries;
  std::error_code no_cache_yet;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(folder_.path() / "cache", no_cache_yet)) {
    if (entry.is_regular_file()) entries.insert(entry.path());
  }
  return entries;
}

}  // namespace feynjit::testing
