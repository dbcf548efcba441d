// The fuzzer's seeds and what it once found, without the fuzzer.
#include <fstream>
#include <map>
#include <sstream>

#include "tests/fuzz/targets.h"
#include "tests/support/testing.h"

namespace feynjit::testing {
namespace {

const std::map<std::string, decltype(&fuzz::cards)> targets = {
    {"cards", fuzz::cards},         {"events", fuzz::events},     {"model", fuzz::model},
    {"numbering", fuzz::numbering}, {"requests", fuzz::requests}, {"stored", fuzz::stored}};

/// Each file lies in a folder named after its target.
void replay(const std::string& kind, const std::function<void(int readers_that_accept)>& check) {
  const TemporaryFolder scratch;
  const fuzz::Places places{source_folder() / "tests/fuzz", scratch.path()};
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(places.sources / kind)) {
    if (entry.is_directory()) continue;
    INFO(entry.path().string());
    std::ostringstream input;
    input << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    check(targets.at(entry.path().parent_path().filename().string())(input.str(), places));
    ++files;
  }
  CHECK(files > 0);
}

TEST_CASE("each seed is accepted, so the fuzzer starts deep inside a reader") {
  replay("seeds", [](int readers) { CHECK(readers > 0); });
}

TEST_CASE("each input that once broke a reader is refused as the user's fault") {
  replay("findings", [](int readers) { CHECK(readers == 0); });
}

}  // namespace
}  // namespace feynjit::testing
